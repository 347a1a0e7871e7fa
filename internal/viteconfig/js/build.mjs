// Turns the config's build options into the Build of settings.go, and into esbuild's flags.
import fs from 'node:fs'
import path from 'node:path'
import { keep } from '../../node/js/handles.mjs'
import { refuse, refuseOthers } from './allowed.mjs'
import { assetOf, session } from './context.mjs'
import { isRecord, listOf, normalizePath, words } from './values.mjs'

/** @typedef {import('./config.mjs').Report} Report */

/** @param {any} config @param {Report} report */
export function checkBuild({ build }, report) {
  const { output: outputs, ...bundler } = build.rollupOptions
  const [output = {}, ...further] = listOf(outputs)
  refuse(report, {
    'build.lib': build.lib,
    'build.ssr': typeof build.ssr === 'string',
    'build.ssrManifest': build.ssrManifest,
    'build.write: false': !build.write,
    'build.license': build.license,
    'build.rollupOptions.transform.inject': bundler.transform?.inject,
    'more than one build.rollupOptions.output': further,
    [`build.rollupOptions.output.format "${output.format}"`]: !['es', 'esm', 'module', undefined].includes(output.format),
  })
  refuseOthers(report, 'build.rollupOptions', bundler, `input external plugins treeshake transform onwarn onLog logLevel checks cache perf
    watch maxParallelFileOps preserveEntrySignatures strictDeprecations makeAbsoluteExternalsRelative experimental optimization devtools`)
  const chunking = words('manualChunks advancedChunks codeSplitting experimentalMinChunkSize').filter(name => output[name])
  if (chunking.length) report.warnings.push(`${chunking[0]} is not applied: esbuild splits the same code into chunks of its own choice`)
  refuseOthers(report, 'build.rollupOptions.output', output, `${chunking.join(' ')} dir format entryFileNames chunkFileNames assetFileNames
    inlineDynamicImports minify keepNames legalComments comments sourcemap sourcemapExcludeSources sourcemapIgnoreList sanitizeFileName
    hashCharacters globals name exports compact generatedCode hoistTransitiveImports minifyInternalExports strictExecutionOrder interop
    ${words('banner footer intro outro').filter(name => typeof output[name] === 'string').join(' ')}`)
}

/** @param {any} config */
export function buildOf(config) {
  const { build, root, experimental } = config
  const { input = config.input, output: outputs } = build.rollupOptions
  const [output = {}] = listOf(outputs)
  /** @param {unknown} names */
  const namesOf = names => (typeof names === 'function' ? { choose: keep(chooserOf(names, root)) } : { pattern: names })
  /** @param {string} file @param {object} host */
  function builtURL(file, host) {
    const way = experimental.renderBuiltUrl(file, host)
    return typeof way === 'string' ? { url: way } : way
  }
  const limit = build.assetsInlineLimit
  const inputs = isRecord(input) ? Object.entries(input) : listOf(input).map(file => ['', file])
  return {
    inputs: inputs.map(([name, file]) => ({ name, path: file })),
    outDir: outDirOf(config),
    assetsDir: build.assetsDir || '.',
    keepOutDir: build.emptyOutDir === false,
    moduleWorkers: config.worker.format === 'es',
    skipPublicDir: !build.copyPublicDir,
    inlineLimit: typeof limit === 'function' ? 4096 : Math.min(Math.ceil(Number(limit)) || 0, 2 ** 31 - 1),
    inline: typeof limit === 'function' ? keep((/** @type {string} */ file) => limit(file, fs.readFileSync(file))) : 0,
    manifest: build.manifest === true ? '.vite/manifest.json' : build.manifest || '',
    singleCSS: !build.cssCodeSplit,
    noModulePreload: !build.modulePreload,
    entryNames: namesOf(output.entryFileNames),
    chunkNames: namesOf(output.chunkFileNames),
    assetNames: namesOf(output.assetFileNames),
    builtURL: experimental.renderBuiltUrl ? keep(builtURL) : 0,
  }
}

/** Adapts a function that chooses file names to what Go knows of a file. @param {Function} choose @param {string} root */
const chooserOf = (choose, root) => (/** @type {string} */ kind, /** @type {string} */ name, /** @type {string} */ source) =>
  choose(
    kind === 'asset'
      ? assetOf('', '', name, source && normalizePath(path.relative(root, source)))
      : { type: 'chunk', name, isEntry: kind === 'entry', isDynamicEntry: kind === 'chunk' && Boolean(source), facadeModuleId: source || null, moduleIds: source ? [source] : [], exports: [] },
  )

/** The targets that are not names for the default. @param {any} target */
const targetsOf = target => listOf(target).filter(name => name && name !== 'modules' && name !== 'baseline-widely-available')

/** @param {any} build */
export function sheetFlags({ cssMinify, cssTarget }) {
  const targets = cssTarget === false ? ['esnext'] : targetsOf(cssTarget)
  return [cssMinify != null && `--minify=${Boolean(cssMinify)}`, targets.length && `--target=${targets}`].filter(Boolean)
}

/** @param {any} build */
export function buildFlags({ minify, sourcemap, target, terserOptions, rollupOptions }) {
  const [output = {}] = listOf(rollupOptions.output)
  const terser = minify === 'terser' ? terserOptions : undefined
  const compress = terser?.compress || output.minify?.compress || {}
  const targets = String(target) === String(session.defaultTargets) ? [] : targetsOf(target)
  /** @param {unknown[]} parts */
  const joined = (...parts) => parts.filter(part => typeof part === 'string').join('\n')
  const [banner, footer] = [joined(output.banner, output.intro), joined(output.outro, output.footer)]
  /** @type {Record<string, string>} */
  const maps = { true: 'linked', inline: 'inline', hidden: 'external' }
  return [
    (!minify || output.minify === false) && '--minify=false',
    (sourcemap || output.sourcemap) && `--sourcemap=${maps[sourcemap || output.sourcemap]}`,
    output.sourcemapExcludeSources && '--sources-content=false',
    // Whatever the target, the output is ES modules that load each other.
    ...(targets.length ? [`--target=${targets}`, '--supported:dynamic-import=true', '--supported:import-meta=true'] : []),
    // esbuild cannot lower it, and counts it as missing where a browser has a rare bug in it.
    targets.length && !targets.includes('es5') && '--supported:destructuring=true',
    (compress.drop_console === true || compress.dropConsole) && '--drop:console',
    (compress.drop_debugger || compress.dropDebugger) && '--drop:debugger',
    ...(Array.isArray(compress.drop_console) ? compress.drop_console.map((/** @type {string} */ name) => `--pure:console.${name}`) : []),
    ...listOf(compress.pure_funcs).map(name => `--pure:${name}`),
    (output.keepNames || terser?.keep_fnames || terser?.keep_classnames) && '--keep-names',
    rollupOptions.treeshake === false && '--tree-shaking=false',
    (output.inlineDynamicImports || output.codeSplitting === false) && '--splitting=false',
    banner && `--banner:js=${banner}`,
    footer && `--footer:js=${footer}`,
  ].filter(Boolean)
}

/** @param {any} config */
function outDirOf({ root, build }) {
  return path.resolve(root, listOf(build.rollupOptions.output)[0]?.dir ?? build.outDir)
}

/** Whether the config gives its output folder up to be emptied. The default folder is left for Go to judge. @param {any} config */
export function emptiesOutDir(config) {
  const inside = normalizePath(path.relative(config.root, outDirOf(config)))
  const isOutside = inside.split('/')[0] === '..' || path.isAbsolute(inside)
  return Boolean(config.build.emptyOutDir ?? (inside !== 'dist' && !isOutside))
}
