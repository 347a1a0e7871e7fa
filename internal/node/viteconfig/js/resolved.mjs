// The config as configResolved sees it: with Vite's defaults, and the members that plugins use.
import path from 'node:path'
import { session } from './context.mjs'
import { hooksOf } from './plugins.mjs'
import { aliasesOf, listOf, merge, normalizePath, words } from './values.mjs'

/** Vite 8 has two names for them. @param {any} section */
export const bundlerOptions = ({ rollupOptions, rolldownOptions } = {}) => merge(rollupOptions, rolldownOptions === rollupOptions ? {} : rolldownOptions)

/** Fills in what a section leaves out. Unlike merge, it joins no lists. @param {any} defaults @param {any} given */
const filled = (defaults, given) => ({ ...defaults, ...Object.fromEntries(Object.entries(given || {}).filter(([, value]) => value !== undefined)) })

/** @param {any} config @param {any[]} plugins @param {any} env @param {string} file @param {import('../../js/host.mjs').Go} go */
export function withDefaults(config, plugins, { mode, command }, file, go) {
  const root = normalizePath(path.resolve(config.root ?? ''))
  /** @param {unknown} given @param {string} usual */
  const folder = (given, usual) => (given === false ? '' : normalizePath(path.resolve(root, typeof given === 'string' ? given : usual)))
  const base = baseOf(config.base ?? '/', command)
  const workerOptions = bundlerOptions(config.worker)
  const resolved = {
    ...filled({ appType: 'spa', define: {}, dev: {}, html: {}, legacy: {}, experimental: {}, ssr: {}, inlineConfig: {}, envPrefix: 'VITE_' }, config),
    configFile: normalizePath(file),
    configFileDependencies: [normalizePath(file)],
    root, mode, command,
    plugins: withBuiltIns(plugins),
    isWorker: false,
    mainConfig: null,
    base: base.replace(/\/?$/, '/'),
    rawBase: base,
    decodedBase: decodeURI(base),
    envDir: folder(config.envFile === false ? false : config.envDir, '.'),
    publicDir: folder(config.publicDir === '' ? false : config.publicDir, 'public'),
    cacheDir: folder(config.cacheDir, 'node_modules/.vite'),
    resolve: resolveOf(config),
    build: buildOf(config.build),
    css: filled({ transformer: 'postcss', preprocessorMaxWorkers: true, devSourcemap: false }, config.css),
    json: filled({ namedExports: true, stringify: 'auto' }, config.json),
    worker: { format: 'iife', plugins: () => [], ...config.worker, rollupOptions: workerOptions, rolldownOptions: workerOptions },
    optimizeDeps: filled({ include: [], exclude: [], needsInterop: [], extensions: [], esbuildOptions: {}, rolldownOptions: {} }, config.optimizeDeps),
    server: serverOf(config.server, root),
    preview: filled({ port: 4173 }, config.preview),
    logger: config.customLogger ?? loggerOf(config.logLevel),
    packageCache: new Map(),
    /** @param {string} file */
    assetsInclude: file => go.callSync('isAsset', file) || listOf(config.assetsInclude).some(pattern => matchesFile(pattern, file, root)),
    rawAssetsInclude: listOf(config.assetsInclude),
    createResolver: () => async (/** @type {string} */ specifier, /** @type {string} */ importer) =>
      (await go.call('resolve', { specifier, importer, filesOnly: true }))?.id,
    getSortedPlugins: (/** @type {string} */ name) => hooksOf(resolved.plugins, name).map(hook => hook.plugin),
    getSortedPluginHooks: (/** @type {string} */ name) => hooksOf(resolved.plugins, name).map(hook => hook.handler),
  }
  return Object.assign(resolved, { environments: { ...config.environments, [session.ssr ? 'ssr' : 'client']: resolved } })
}

/** @param {string | RegExp} pattern @param {string} file @param {string} root */
function matchesFile(pattern, file, root) {
  if (typeof pattern !== 'string') return file.search(pattern) >= 0
  return path.matchesGlob(file, pattern.startsWith('**') ? pattern.replace(/^\*\*/, '/**') : path.posix.resolve(root, pattern))
}

/**
 * Adds the built-in plugins that others look up by name, to put their own style sheets through. The pipeline does the work
 * on modules, so these are no part of it.
 * @param {any[]} plugins
 */
const withBuiltIns = plugins => [
  ...plugins,
  { name: 'vite:css', isBuiltIn: true, transform: (/** @type {string} */ code) => ({ code }) },
  { name: 'vite:css-post', isBuiltIn: true, transform: (/** @type {string} */ code, /** @type {string} */ id) => void session.sheets.set(id, code) },
]

/** @param {any} config */
function resolveOf({ resolve, ssr }) {
  const platform = session.ssr && ssr?.target !== 'webworker' ? 'node' : 'browser'
  const defaults = {
    extensions: words('.mjs .js .mts .ts .jsx .tsx .json'),
    conditions: ['module', platform, 'development|production'],
    mainFields: [...(platform === 'browser' ? ['browser'] : []), ...words('module jsnext:main jsnext')],
    externalConditions: words('node module-sync'),
    dedupe: [], external: [], noExternal: [], preserveSymlinks: false, tsconfigPaths: false,
  }
  // Those of the browser do not pass on to the server.
  const given = session.ssr ? { ...resolve, conditions: undefined, mainFields: undefined, ...ssr?.resolve } : resolve
  return { ...filled(defaults, given), alias: aliasesOf(resolve?.alias) }
}

/** @param {any} given */
function buildOf(given = {}) {
  const defaults = {
    outDir: 'dist', assetsDir: 'assets', assetsInlineLimit: 4096, cssCodeSplit: !given.lib, sourcemap: false, minify: 'oxc', terserOptions: {},
    write: true, emptyOutDir: null, copyPublicDir: true, manifest: false, license: false, lib: false, ssr: session.ssr, ssrManifest: false,
    modulePreload: true, reportCompressedSize: true, chunkSizeWarningLimit: 500, watch: null, commonjsOptions: {}, dynamicImportVarsOptions: {},
  }
  const build = filled({ ...defaults, minify: session.ssr ? false : defaults.minify }, given)
  if (build.target == null || build.target === 'baseline-widely-available') build.target = [...session.defaultTargets]
  if (build.modulePreload) build.modulePreload = { polyfill: true, ...build.modulePreload }
  const options = bundlerOptions(given)
  return { ...build, rollupOptions: options, rolldownOptions: options }
}

/** @param {any} given @param {string} root */
function serverOf(given, root) {
  const defaults = { port: 5173, strictPort: false, allowedHosts: [], open: false, headers: {}, middlewareMode: false, watch: {} }
  return { ...filled(defaults, given), fs: filled({ strict: true, allow: [root], deny: [] }, given?.fs) }
}

/** @param {string} base @param {string} command */
function baseOf(base, command) {
  if (base === '' || base === './') return command === 'serve' ? '/' : './'
  if (base.startsWith('.')) return '/'
  return (/^([a-z]+:)?\//.test(base) ? base : `/${base}`)
}

/** @param {string} level */
function loggerOf(level = 'info') {
  const levels = words('silent error warn info')
  /** @param {string} name */
  const printer = name => (/** @type {string} */ message) => void (levels.indexOf(name) <= levels.indexOf(level) && console.error(message))
  return { info: printer('info'), warn: printer('warn'), warnOnce: printer('warn'), error: printer('error'), clearScreen() {}, hasErrorLogged: () => false }
}
