// The allow list. Each setting of Vite's is applied, is known to have no effect on the result, or stops the build by name.
import { isRecord, words } from './values.mjs'

/** @typedef {import('./config.mjs').Report} Report */

/**
 * The sections of a config. A setting that is `refused` stops the build unless it is empty. `server` and the bundler's
 * options refuse all that they do not list, in server.mjs and build.mjs. Other names at the top are for plugins to read, as Vitest does "test".
 * @type {Record<string, { applied?: string, noEffect?: string, refused?: string }>}
 */
export const sections = {
  '': {
    applied: `root base mode input define plugins publicDir envDir envFile envPrefix tsconfig resolve html css json esbuild oxc assetsInclude
      build server preview ssr worker environments experimental legacy appType logLevel customLogger`,
    noEffect: 'cacheDir clearScreen optimizeDeps dev future devtools builder isBundled',
    refused: 'consumer keepProcessEnv',
  },
  resolve: {
    applied: 'alias dedupe conditions mainFields extensions preserveSymlinks tsconfigPaths noExternal external',
    noEffect: 'externalConditions',
    refused: 'builtins',
  },
  build: {
    applied: `outDir emptyOutDir write assetsDir assetsInlineLimit copyPublicDir cssCodeSplit cssMinify cssTarget minify terserOptions sourcemap
      target manifest ssrManifest license lib ssr ssrEmitAssets emitAssets modulePreload rollupOptions rolldownOptions`,
    noEffect: 'reportCompressedSize chunkSizeWarningLimit watch commonjsOptions dynamicImportVarsOptions polyfillModulePreload createEnvironment',
    refused: 'chunkImportMap',
  },
  html: { applied: 'cspNonce additionalAssetSources' },
  css: { applied: 'modules postcss preprocessorOptions transformer lightningcss', noEffect: 'preprocessorMaxWorkers devSourcemap' },
  json: { noEffect: 'namedExports stringify' },
  worker: { applied: 'format plugins rollupOptions rolldownOptions' },
  ssr: { applied: 'external noExternal target resolve', noEffect: 'optimizeDeps' },
  experimental: { applied: 'renderBuiltUrl hmrPartialAccept', noEffect: 'bundledDev', refused: 'importGlobRestoreExtension' },
  legacy: { applied: 'inconsistentCjsInterop', noEffect: 'skipWebSocketTokenCheck' },
}

/** Holds a config, without Vite's defaults, against the sections. @param {any} config @param {Report} report */
export function checkSections(config, report) {
  for (const [section, lists] of Object.entries(sections)) checkSection(report, section, section ? config[section] : config, lists)
  const others = Object.keys(config.environments ?? {}).filter(name => name !== 'client')
  refuse(report, { 'builder.buildApp': config.builder?.buildApp, 'a builder for several environments': config.builder && others })
}

/** @param {Report} report @param {string} section @param {any} given @param {{ applied?: string, noEffect?: string, refused?: string }} lists */
export function checkSection(report, section, given, { applied = '', noEffect = '', refused = '' }) {
  for (const [key, value] of Object.entries(given || {})) {
    const name = section ? `${section}.${key}` : key
    if (words(refused).includes(key)) refuse(report, { [name]: value })
    else if (section && value != null && !words(`${applied} ${noEffect}`).includes(key)) report.warnings.push(`${name} is no setting of Vite 8, and has no effect`)
  }
}

/** Refuses the settings that are made. @param {Report} report @param {Record<string, unknown>} settings */
export function refuse(report, settings) {
  for (const [name, value] of Object.entries(settings)) {
    const empty = !value || ((isRecord(value) || Array.isArray(value)) && Object.keys(value).length === 0)
    if (!empty) report.refusals.push(`${name} is not supported, and the app would not be the same without it`)
  }
}

/** Refuses all of a section's settings but the known ones. @param {Report} report @param {string} section @param {any} given @param {string} known */
export function refuseOthers(report, section, given, known) {
  const others = Object.entries(given || {}).filter(([name]) => !words(known).includes(name))
  refuse(report, Object.fromEntries(others.map(([name, value]) => [`${section}.${name}`, value])))
}
