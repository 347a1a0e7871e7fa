// Turns a resolved config into the Settings of settings.go, and names what it has no place for.
import fs from 'node:fs'
import path from 'node:path'
import { keep } from '../../node/js/handles.mjs'
import { assetOf } from './context.mjs'
import { filterOf, isPlain, isRecord, keepFunction, listOf, normalizePath, patternOf, words } from './values.mjs'

/**
 * @typedef {import('./config.mjs').Report} Report
 * @typedef {object} Extras
 * @property {Record<string, string>} variables Definitions for what the config or a plugin added to import.meta.env.
 * @property {boolean} entries The caller names what to build, and in which form.
 * @property {boolean} ownOutDir The caller has left the output folder to the config.
 */

/** Refuses the settings that are made. @param {Report} report @param {Record<string, unknown>} settings */
function refuse(report, settings) {
  for (const [name, value] of Object.entries(settings)) {
    const empty = !value || ((isRecord(value) || Array.isArray(value)) && Object.keys(value).length === 0)
    if (!empty) report.refusals.push(`${name} is not supported, and the app would not be the same without it`)
  }
}

/** Refuses all of a section's settings but the known ones. @param {Report} report @param {string} section @param {any} given @param {string} known */
function refuseOthers(report, section, given, known) {
  const others = Object.entries(given || {}).filter(([name]) => !words(known).includes(name))
  refuse(report, Object.fromEntries(others.map(([name, value]) => [`${section}.${name}`, value])))
}

/** @param {any} config With Vite's defaults. @param {any} given Without them. @param {Extras} extras @param {Report} report */
export function settingsOf(config, given, { variables, entries, ownOutDir }, report) {
  const serve = config.command === 'serve'
  const vue = config.plugins.find((/** @type {any} */ plugin) => plugin.name === 'vite:vue')?.api
  const define = { ...variables, ...defineOf(config, vue?.options.features) }
  refuse(report, { 'html.cspNonce': config.html?.cspNonce, 'html.additionalAssetSources': config.html?.additionalAssetSources })
  if (!serve && !entries) checkBuild(config, report)
  return {
    root: config.root,
    mode: config.mode,
    base: config.base === '/' && given.base == null ? '' : config.base,
    publicDir: config.publicDir,
    envDir: config.envDir,
    envPrefix: listOf(config.envPrefix ?? 'VITE_'),
    define,
    assetsInclude: listOf(given.assetsInclude).length ? filterOf(given.assetsInclude, config.root) : null,
    legacyInterop: Boolean(config.legacy?.inconsistentCjsInterop),
    jsxInject: config.oxc?.jsxInject ?? config.esbuild?.jsxInject ?? '',
    resolve: resolveOf(config, given),
    styles: stylesOf(config, vue?.options.template, report),
    cssModules: cssModulesOf(config, report),
    build: { ...buildOf(config), emptyOutDir: ownOutDir && emptiesOutDir(config) },
    server: serve ? serverOf(config.server, given.server, report) : {},
    vue: vueOf(config, vue, define, report),
    esbuildFlags: [...transformFlags(config, report), ...(serve ? [] : buildFlags(config.build))],
    sheetFlags: serve ? [] : sheetFlags(config.build),
  }
}

/** @param {any} config */
function outDirOf({ root, build }) {
  return path.resolve(root, listOf(build.rollupOptions.output)[0]?.dir ?? build.outDir)
}

/** Whether the config gives its output folder up to be emptied. The default folder is left for Go to judge. @param {any} config */
function emptiesOutDir(config) {
  const inside = normalizePath(path.relative(config.root, outDirOf(config)))
  const isOutside = inside.split('/')[0] === '..' || path.isAbsolute(inside)
  return Boolean(config.build.emptyOutDir ?? (inside !== 'dist' && !isOutside))
}

/** @param {any} config @param {any} [features] Those of plugin-vue. */
function defineOf(config, features = {}) {
  const flags = {
    __VUE_OPTIONS_API__: features.optionsAPI,
    __VUE_PROD_DEVTOOLS__: features.prodDevtools || undefined,
    __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: features.prodHydrationMismatchDetails || undefined,
  }
  const entries = [
    ...Object.entries({ ...config.esbuild?.define, ...config.oxc?.define, ...config.build.rollupOptions.transform?.define, ...config.define }),
    ...Object.entries(flags).filter(([, value]) => value !== undefined),
  ]
  return Object.fromEntries(entries.map(([name, value]) => [name, typeof value === 'string' ? value : (JSON.stringify(value) ?? 'undefined')]))
}

/** @param {any} config @param {any} given */
function resolveOf({ resolve }, given) {
  let resolvers = 0
  /** @param {{ find: string | RegExp, replacement: any }} alias */
  function aliasOf({ find, replacement }) {
    if (typeof find !== 'string') return { pattern: patternOf(find), rewrite: keep((/** @type {string} */ id) => id.replace(find, replacement)) }
    const slashes = find.endsWith('/') && replacement.endsWith('/')
    return slashes ? { find: find.slice(0, -1), replacement: replacement.slice(0, -1) } : { find, replacement }
  }
  const { conditions, mainFields, dedupe, preserveSymlinks } = resolve
  return {
    alias: resolve.alias.map((/** @type {any} */ alias) => ({ ...aliasOf(alias), resolver: alias.customResolver ? ++resolvers : 0 })),
    extensions: given.resolve?.extensions,
    conditions, mainFields, dedupe, preserveSymlinks,
  }
}

/** @param {any} config @param {any} template Options of plugin-vue. @param {Report} report */
function stylesOf({ css, root, plugins }, template, report) {
  const lightning = css.transformer === 'lightningcss'
  if (lightning) refuseOthers(report, 'css.lightningcss', css.lightningcss, 'targets include exclude errorRecovery nonStandard')
  /** @param {any} given */
  function languageOf(given) {
    const { additionalData, loadPaths, includePaths, api: _, ...options } = given ?? {}
    return {
      prelude: typeof additionalData === 'string' ? additionalData : '',
      prepare: keepFunction(additionalData),
      loadPaths: [...listOf(loadPaths), ...listOf(includePaths)].map(dir => path.resolve(dir)),
      options: keep(options),
      plain: isPlain(options) ? options : undefined,
    }
  }
  const languages = Object.entries({ ...css.preprocessorOptions, pug: template?.preprocessOptions })
  return {
    loaded: true,
    tailwind: plugins.some((/** @type {any} */ plugin) => plugin.name?.startsWith('@tailwindcss/vite')),
    noPostCSS: lightning,
    postCSS: isRecord(css.postcss) ? keep(css.postcss) : 0,
    postCSSDir: typeof css.postcss === 'string' ? path.resolve(root, css.postcss) : '',
    languages: Object.fromEntries(languages.map(([lang, given]) => [lang, languageOf(given)])),
  }
}

/** @param {any} config @param {Report} report */
function cssModulesOf({ css: { modules = {} } }, report) {
  const { localsConvention, generateScopedName, hashPrefix, scopeBehaviour, exportGlobals } = modules
  refuseOthers(report, 'css.modules', modules, 'localsConvention generateScopedName hashPrefix scopeBehaviour exportGlobals')
  refuse(report, { 'css.modules: false': modules === false, 'a function as css.modules.localsConvention': typeof localsConvention === 'function' })
  return {
    localsConvention: typeof localsConvention === 'string' ? localsConvention : '',
    scopedName: typeof generateScopedName === 'string' ? generateScopedName : '',
    rename: keepFunction(generateScopedName),
    global: scopeBehaviour === 'global',
    hashPrefix, exportGlobals,
  }
}

/** @param {any} config @param {Report} report */
function checkBuild({ build, worker }, report) {
  const { output: outputs, ...bundler } = build.rollupOptions
  const [output = {}, ...further] = listOf(outputs)
  refuse(report, {
    'build.lib': build.lib,
    'build.ssr': typeof build.ssr === 'string',
    'build.ssrManifest': build.ssrManifest,
    'build.write: false': !build.write,
    'build.license': build.license,
    'worker.plugins': typeof worker.plugins === 'function' ? worker.plugins() : worker.plugins,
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
function buildOf(config) {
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

/** The flags for the "esbuild" and "oxc" options. @param {any} config @param {Report} report */
function transformFlags({ esbuild, oxc }, report) {
  const harmless = 'jsxInject define include exclude target sourcemap logLevel logOverride'
  const simple = 'jsx jsxFactory jsxFragment jsxImportSource legalComments charset keepNames treeShaking minifyIdentifiers minifySyntax minifyWhitespace'
  refuseOthers(report, 'esbuild', esbuild, `${harmless} ${simple} drop dropLabels pure supported`)
  refuseOthers(report, 'oxc', oxc, `${harmless} jsx jsxRefreshInclude jsxRefreshExclude`)
  const { runtime, pragma, pragmaFrag, importSource } = oxc?.jsx ?? {}
  const options = { jsx: runtime === 'classic' ? 'transform' : runtime, jsxFactory: pragma, jsxFragment: pragmaFrag, jsxImportSource: importSource, ...esbuild }
  if (options.jsx === 'preserve') delete options.jsx // for a plugin to compile
  else if (options.jsxFactory) options.jsx ??= 'transform'
  return [
    ...words(simple).filter(name => options[name] != null).map(name => `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}=${options[name]}`),
    ...listOf(options.drop).map(name => `--drop:${name}`),
    ...listOf(options.pure).map(name => `--pure:${name}`),
    ...(options.dropLabels?.length ? [`--drop-labels=${options.dropLabels}`] : []),
    ...Object.entries(options.supported ?? {}).map(([name, value]) => `--supported:${name}=${value}`),
  ]
}

/** The targets that are not names for the default. @param {any} target */
const targetsOf = target => listOf(target).filter(name => name && name !== 'modules' && name !== 'baseline-widely-available')

/** @param {any} build */
function sheetFlags({ cssMinify, cssTarget }) {
  const targets = cssTarget === false ? ['esnext'] : targetsOf(cssTarget)
  return [cssMinify != null && `--minify=${Boolean(cssMinify)}`, targets.length && `--target=${targets}`].filter(Boolean)
}

/** @param {any} build */
function buildFlags({ minify, sourcemap, target, terserOptions, rollupOptions }) {
  const [output = {}] = listOf(rollupOptions.output)
  const terser = minify === 'terser' ? terserOptions : undefined
  const compress = terser?.compress || output.minify?.compress || {}
  const targets = targetsOf(target)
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

/** @param {any} server @param {any} given @param {Report} report */
function serverOf({ host, allowedHosts, headers, proxy = {}, https }, given, report) {
  /** @param {any} values */
  const texts = values => Object.fromEntries(Object.entries(values ?? {}).map(([name, value]) => [name, String(value)]))
  /** @param {any} target */
  const urlOf = target =>
    isRecord(target) ? `${(target.protocol ?? 'http').replace(':', '')}://${target.hostname ?? target.host}${target.port ? `:${target.port}` : ''}` : String(target)
  /** @param {[string, any]} entry */
  function proxyOf([prefix, value]) {
    const { target, changeOrigin, secure, headers, rewrite, ...others } = typeof value === 'string' ? /** @type {any} */ ({ target: value, changeOrigin: true }) : value
    const unused = Object.keys(others).filter(name => !words('ws logLevel timeout proxyTimeout').includes(name))
    if (unused.length) report.warnings.push(`server.proxy["${prefix}"] goes without ${unused.join(', ')}`)
    return { path: prefix, target: urlOf(target), changeOrigin: Boolean(changeOrigin), insecure: secure === false, headers: texts(headers), rewrite: keepFunction(rewrite) }
  }
  if (https) report.warnings.push('server.https is not applied: the server speaks HTTP')
  return {
    host: host === true ? '0.0.0.0' : host || '',
    port: Number(given?.port) || 0,
    allowedHosts: allowedHosts === true ? ['*'] : allowedHosts,
    headers: texts(headers),
    proxy: Object.entries(proxy).filter(([, value]) => value?.target ?? typeof value === 'string').map(proxyOf),
  }
}

/** Gives a regular expression for the extensions that a glob ends in. @param {string} glob */
const extensionsOf = glob => `\\.(${glob.slice(glob.lastIndexOf('.')).match(/\w+/g)?.join('|')})$`

/** @param {any} config @param {any} api That of plugin-vue, if the config has it. @param {Record<string, string>} define @param {Report} report */
function vueOf(config, api, define, report) {
  const options = api?.options ?? {}
  const { template = {}, script = {}, features = {} } = options
  const { compilerOptions: compiler = {}, transformAssetUrls: urls = true } = template
  refuseOthers(report, "plugin-vue's template", template, 'compilerOptions transformAssetUrls preprocessOptions')
  refuseOthers(report, "plugin-vue's template.compilerOptions", compiler, 'isCustomElement whitespace delimiters comments hoistStatic cacheHandlers expressionPlugins')
  refuseOthers(report, "plugin-vue's script", script, 'propsDestructure globalTypeFiles babelParserPlugins defineModel hoistStatic fs')
  refuseOthers(report, "plugin-vue's style", options.style, 'trim')
  refuseOthers(report, "plugin-vue's features", features, 'optionsAPI prodDevtools prodHydrationMismatchDetails propsDestructure customElement componentIdGenerator')
  refuse(report, { "plugin-vue's reactivityTransform": options.reactivityTransform, "plugin-vue's compiler": api?.hasOtherCompiler })
  if (features.componentIdGenerator) report.warnings.push("plugin-vue's features.componentIdGenerator is not applied: scope ids are esvue's own")

  const elements = features.customElement ?? options.customElement
  const include = listOf(api?.include ?? options.include).map(pattern => (typeof pattern === 'string' ? extensionsOf(pattern) : pattern.source))
  const exclude = api?.exclude ?? options.exclude
  const destructure = features.propsDestructure ?? script.propsDestructure ?? true
  return {
    components: include.length ? ['\\.vue$', ...include].join('|') : '',
    excluded: filterOf(listOf(exclude).length ? exclude : null, process.cwd()),
    customElements: filterOf(elements === true ? [] : elements === false ? { exclude: /^/ } : elements, config.root),
    separateRender: options.inlineTemplate === false || define.__VUE_PROD_DEVTOOLS__ === 'true',
    propsDestructure: destructure === true ? '' : String(destructure),
    globalTypeFiles: script.globalTypeFiles?.map((/** @type {string} */ file) => path.resolve(file)),
    jsxPlugin: config.plugins.some((/** @type {any} */ plugin) => plugin.name === 'vite:vue-jsx'),
    isCustomElement: compiler.isCustomElement ? keep((/** @type {string} */ tag) => Boolean(compiler.isCustomElement(tag))) : 0,
    preserveWhitespace: compiler.whitespace === 'preserve',
    delimiters: compiler.delimiters,
    comments: compiler.comments,
    noHoistStatic: compiler.hoistStatic === false,
    noCacheHandlers: compiler.cacheHandlers === false,
    noAssetURLs: urls === false,
    assetTags: Object.values(urls).some(Array.isArray) ? urls : urls.tags,
    assetBase: urls.base ?? '',
    noAbsoluteAssets: urls.includeAbsolute === false,
  }
}
