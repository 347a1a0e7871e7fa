// Turns the config's build options into the Build of settings.go, and into esbuild's flags.
import fs from 'node:fs'
import path from 'node:path'
import { keep } from '../../js/handles.mjs'
import { refuse, refuseOthers } from './allowed.mjs'
import { session } from './context.mjs'
import { checkOutput, describeOutput, inputOf } from './outputs.mjs'
import { isRecord, keepFunction, listOf, normalizePath, patternOf } from './values.mjs'

/** @typedef {import('./config.mjs').Report} Report */

/** @param {any} config @param {Report} report */
export function checkBuild({ build, worker }, report) {
  refuse(report, { 'build.rollupOptions.transform.inject': build.rollupOptions.transform?.inject })
  refuseOthers(report, 'build.lib', build.lib, 'entry name formats fileName cssFileName')
  const harmless = `onwarn onLog logLevel checks cache perf watch maxParallelFileOps strictDeprecations makeAbsoluteExternalsRelative experimental
    optimization devtools`
  refuseOthers(report, 'build.rollupOptions', build.rollupOptions, `input output external plugins treeshake transform preserveEntrySignatures ${harmless}`)
  refuseOthers(report, 'worker.rollupOptions', worker.rollupOptions, `output plugins ${harmless}`)
  for (const output of session.outputs) checkOutput(output, report)
}

/** @param {any} config @param {boolean} entries Whether the caller names what to build, and in which form. */
export function buildOf(config, entries) {
  const { build, experimental } = config
  /** @param {string} file @param {object} host */
  function builtURL(file, host) {
    const way = experimental.renderBuiltUrl(file, host)
    return typeof way === 'string' ? { url: way } : way
  }
  /** @param {unknown} setting @param {string} usual */
  const fileOf = (setting, usual) => (setting === true ? usual : setting || '')
  const { assetsInlineLimit: limit, lib, license } = build
  const input = inputOf(config)
  const inputs = isRecord(input) ? Object.entries(input) : listOf(input).map(file => ['', file])
  const { name, fileName, cssFileName } = lib || {}
  return {
    inputs: inputs.map(([key, file]) => ({ name: key, path: file })),
    outDir: outDirOf(),
    assetsDir: build.assetsDir || '.',
    keepOutDir: build.emptyOutDir === false,
    noWrite: !build.write,
    skipPublicDir: !build.copyPublicDir,
    inlineLimit: typeof limit === 'function' ? 4096 : Math.min(Math.ceil(Number(limit)) || 0, 2 ** 31 - 1),
    inline: typeof limit === 'function' ? keep((/** @type {string} */ file) => limit(file, fs.readFileSync(file))) : 0,
    manifest: fileOf(build.manifest, '.vite/manifest.json'),
    ssrManifest: fileOf(build.ssrManifest, '.vite/ssr-manifest.json'),
    license: fileOf(license && (license.fileName ?? true), '.vite/license.md'),
    singleCSS: !build.cssCodeSplit,
    noModulePreload: !build.modulePreload,
    preloads: keepFunction(build.modulePreload?.resolveDependencies),
    builtURL: experimental.renderBuiltUrl ? keep(builtURL) : 0,
    signature: String(build.rollupOptions.preserveEntrySignatures ?? ''),
    library: lib && !entries ? { name, cssFileName, fileName: typeof fileName === 'string' ? fileName : '', namedEntries: typeof input !== 'string' } : null,
    ssr: session.ssr ? ssrOf(config) : null,
    outputs: session.outputs.map(describeOutput),
  }
}

/** @param {any} config */
function ssrOf({ ssr, resolve, build }) {
  const isWebWorker = ssr.target === 'webworker'
  /** Gives true as it is, and joins lists. @param {unknown[]} settings */
  const joined = (...settings) => settings.includes(true) || settings.flatMap(setting => listOf(setting || null))
  const [external, noExternal] = [joined(ssr.external, resolve.external), joined(ssr.noExternal ?? isWebWorker, resolve.noExternal)]
  const isText = (/** @type {unknown} */ pattern) => typeof pattern === 'string'
  return {
    external: external === true ? ['*'] : external,
    noExternal: noExternal === true ? ['*'] : noExternal.filter(isText),
    noExternalPatterns: noExternal === true ? [] : noExternal.filter(pattern => !isText(pattern)).map(patternOf),
    webWorker: isWebWorker,
    emitAssets: Boolean(build.emitAssets ?? build.ssrEmitAssets),
  }
}

/** The targets that are not names for the default. @param {any} target */
const targetsOf = target => listOf(target).filter(name => name && name !== 'modules' && name !== 'baseline-widely-available')

/** @param {any} build */
export function sheetFlags({ cssMinify, cssTarget }) {
  const targets = cssTarget === false ? ['esnext'] : targetsOf(cssTarget)
  return [cssMinify != null && `--minify=${Boolean(cssMinify)}`, targets.length && `--target=${targets}`].filter(Boolean)
}

/** @param {any} build */
export function buildFlags({ minify, sourcemap, target, terserOptions, rollupOptions }) {
  const [output] = session.outputs
  const terser = minify === 'terser' ? terserOptions : undefined
  const compress = terser?.compress || output.minify?.compress || {}
  const targets = String(target) === String(session.defaultTargets) ? [] : targetsOf(target)
  const legal = output.legalComments ? output.legalComments !== 'none' : (output.comments?.legal ?? output.comments)
  /** @type {Record<string, string>} */
  const maps = { true: 'linked', inline: 'inline', hidden: 'external' }
  return [
    minify && minify !== 'false' ? session.ssr && '--minify' : '--minify=false',
    typeof legal === 'boolean' && `--legal-comments=${legal ? 'inline' : 'none'}`,
    (sourcemap || output.sourcemap) && `--sourcemap=${maps[sourcemap || output.sourcemap]}`,
    output.sourcemapExcludeSources && '--sources-content=false',
    // Whatever the target, the output is ES modules that load each other.
    ...(targets.length ? [`--target=${targets}`, '--supported:dynamic-import=true', '--supported:import-meta=true'] : []),
    // esbuild cannot lower it, and counts it as missing where a browser has a rare bug in it.
    targets.length && !targets.includes('es5') && '--supported:destructuring=true',
    (compress.drop_console === true || compress.dropConsole) && '--drop:console',
    (compress.drop_debugger || compress.dropDebugger) && '--drop:debugger',
    ...(Array.isArray(compress.drop_console) ? compress.drop_console.map((/** @type {string} */ name) => `--pure:console.${name}`) : []),
    ...[...listOf(compress.pure_funcs), ...listOf(rollupOptions.treeshake?.manualPureFunctions)].map(name => `--pure:${name}`),
    (output.keepNames || terser?.keep_fnames || terser?.keep_classnames) && '--keep-names',
    rollupOptions.treeshake === false && '--tree-shaking=false',
    rollupOptions.treeshake?.annotations === false && '--ignore-annotations',
  ].filter(Boolean)
}

/** The first output's folder, or one of the others that holds it. */
function outDirOf() {
  const folders = session.outputs.map(({ dir }) => path.resolve(session.config.root, dir))
  return folders.find(folder => folders[0].startsWith(folder + path.sep)) ?? folders[0]
}

/** Whether the config gives its output folder up to be emptied. The default folder is left for Go to judge. @param {any} config */
export function emptiesOutDir(config) {
  const inside = normalizePath(path.relative(config.root, outDirOf()))
  const isOutside = inside.split('/')[0] === '..' || path.isAbsolute(inside)
  return Boolean(config.build.emptyOutDir ?? (inside !== 'dist' && !isOutside))
}
