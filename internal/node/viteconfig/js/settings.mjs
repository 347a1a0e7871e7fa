// Turns a resolved config into the Settings of settings.go, and names what it has no place for.
import fs from 'node:fs'
import { keep } from '../../js/handles.mjs'
import { checkSections, refuseOthers } from './allowed.mjs'
import { buildFlags, buildOf, checkBuild, emptiesOutDir, sheetFlags } from './build.mjs'
import { serverOf } from './server.mjs'
import { cssModulesOf, stylesOf } from './styles.mjs'
import { addedEnv, filterOf, listOf, patternOf, words } from './values.mjs'
import { vueOf } from './vue.mjs'

/**
 * @typedef {import('./config.mjs').Report} Report
 * @typedef {object} Extras
 * @property {Record<string, string>} variables Definitions for what the config or a plugin added to import.meta.env.
 * @property {boolean} entries The caller names what to build, and in which form.
 * @property {boolean} ownOutDir The caller has left the output folder to the config.
 */

/** @param {any} config With Vite's defaults. @param {any} given Without them. @param {Extras} extras @param {Report} report */
export function settingsOf(config, given, { variables, entries, ownOutDir }, report) {
  const serve = config.command === 'serve'
  const vue = config.plugins.find((/** @type {any} */ plugin) => plugin.name === 'vite:vue')?.api
  const define = { ...variables, ...defineOf(config, vue?.options.features) }
  checkSections(given, report)
  if (!serve && !entries) checkBuild(config, report)
  return {
    root: config.root,
    mode: config.mode,
    base: config.base === '/' && given.base == null ? '' : config.rawBase,
    publicDir: config.publicDir,
    envDir: config.envDir,
    envPrefix: listOf(config.envPrefix ?? 'VITE_'),
    addedEnv: addedEnv(),
    define,
    assetsInclude: listOf(given.assetsInclude).length ? filterOf(given.assetsInclude, config.root) : null,
    sideEffects: serve ? 0 : sideEffectsOf(config.build.rollupOptions.treeshake?.moduleSideEffects),
    legacyInterop: Boolean(config.legacy?.inconsistentCjsInterop),
    jsxInject: config.oxc?.jsxInject ?? config.esbuild?.jsxInject ?? '',
    tsconfig: typeof config.tsconfig === 'string' ? config.tsconfig : '',
    cspNonce: config.html.cspNonce ?? '',
    assetSources: assetSourcesOf(config.html),
    resolve: resolveOf(config, given),
    styles: stylesOf(config, vue?.options.template, report),
    cssModules: cssModulesOf(config, report),
    build: { ...buildOf(config, entries), emptyOutDir: ownOutDir && emptiesOutDir(config) },
    server: serve ? serverOf(config, given.server, report) : {},
    vue: vueOf(config, vue, define, report),
    esbuildFlags: [...transformFlags(config, report), ...(serve ? [] : buildFlags(config.build))],
    sheetFlags: serve ? [] : sheetFlags(config.build),
  }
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

/** Gives a function that says which modules may have side effects, or 0 if any may. @param {any} setting treeshake.moduleSideEffects */
function sideEffectsOf(setting) {
  if (setting == null || setting === true || setting === 'no-external') return 0
  /** @param {string} id */
  const byRules = id => listOf(setting).find(rule => !rule.external && (!rule.test || id.search(rule.test) >= 0))?.sideEffects
  return keep((/** @type {string} */ id) => {
    if (typeof setting === 'function') return setting(id, false) !== false
    return setting !== false && (typeof setting[0] === 'object' ? byRules(id) !== false : setting.includes(id))
  })
}

/** Lists the further attributes of pages that name assets. @param {any} html */
function assetSourcesOf({ additionalAssetSources = {} }) {
  return Object.entries(additionalAssetSources).map(([tag, { srcAttributes, srcsetAttributes, filter }]) => ({
    tag, src: srcAttributes, srcset: srcsetAttributes,
    filter: filter ? keep((/** @type {object} */ attribute) => Boolean(filter(attribute))) : 0,
  }))
}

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
