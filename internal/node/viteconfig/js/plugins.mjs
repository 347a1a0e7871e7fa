// Which plugins run, and in which order their hooks do.
import { filterOf, isRecord, listOf, words } from './values.mjs'

/**
 * @typedef {Record<string, any>} Plugin
 * @typedef {{ plugin: Plugin, place: number, name: string, handler: Function, order?: string, filter?: any }} Hook
 */

const forOutputs = words('outputOptions renderStart banner intro outro footer renderChunk augmentChunkHash generateBundle')
const forModules = words('resolveId resolveDynamicImport load transform')
const bridged = [...forModules, ...forOutputs, ...words('buildStart transformIndexHtml moduleParsed buildEnd renderError writeBundle closeBundle')]
const forViteServer = words('configureServer handleHotUpdate hotUpdate watchChange')
const refusedInBuilds = words('renderDynamicImport resolveFileUrl resolveImportMeta buildApp')

/** Says whether esvue does a plugin's work itself. A preset from a package may hold the real ones. @param {Plugin} plugin */
const isReplaced = ({ name = '', isBuiltIn }) => isBuiltIn || name === 'vite:vue' || name.startsWith('@tailwindcss/vite')

/** @param {any} list @returns {Promise<Plugin[]>} */
export async function flatten(list) {
  const value = await list
  return Array.isArray(value) ? (await Promise.all(value.map(flatten))).flat() : value ? [value] : []
}

/** @param {unknown} place "pre", "post" or neither. */
const rank = place => (place === 'pre' ? 0 : place === 'post' ? 2 : 1)

/** Returns the plugins that apply, in order. @param {Plugin[]} plugins @param {any} config @param {any} env @param {string[]} skip */
export function choose(plugins, config, env, skip) {
  return plugins
    .filter(({ name = '' }) => !skip.some(start => name === start || name.startsWith(`${start}-`) || name.startsWith(`${start}:`)))
    .filter(({ apply }) => (typeof apply === 'function' ? apply({ ...config, mode: env.mode }, env) : !apply || apply === env.command))
    .sort((a, b) => rank(a.enforce) - rank(b.enforce))
}

/** Applies each plugin's applyToEnvironment. @param {Plugin[]} plugins @param {unknown} environment */
export function forEnvironment(plugins, environment) {
  return flatten(
    plugins.map(async plugin => {
      const applies = isReplaced(plugin) || !plugin.applyToEnvironment || (await plugin.applyToEnvironment(environment))
      return applies === true ? plugin : applies
    }),
  )
}

/** @param {Plugin[]} plugins @param {string} name @returns {Hook[]} */
export function hooksOf(plugins, name) {
  return plugins
    .flatMap((plugin, place) => {
      if (!plugin[name] || isReplaced(plugin)) return []
      /** @type {any} */
      const hook = isRecord(plugin[name]) ? plugin[name] : { handler: plugin[name] }
      // Before Vite 5, transformIndexHtml had "transform" and "enforce".
      return [{ plugin, place, name, handler: hook.handler ?? hook.transform, order: hook.order ?? hook.enforce, filter: hook.filter }]
    })
    .sort((a, b) => rank(a.order) - rank(b.order))
}

/** The values of Go's plugin.Order. */
const [PRE, BEFORE_VUE, NORMAL, POST] = [-2, -1, 0, 1]

/** Gives a hook its place among the built-in steps. @param {Hook} hook @param {Plugin[]} plugins */
function orderOf({ name, plugin, place, order }, plugins) {
  if (name === 'resolveDynamicImport') return PRE
  if (name === 'transformIndexHtml') return order === 'pre' ? PRE : POST
  const enforced = order ?? plugin.enforce
  if (enforced) return enforced === 'pre' ? PRE : POST
  return place < plugins.findIndex(other => other.name === 'vite:vue') ? BEFORE_VUE : NORMAL
}

/** Describes a hook for Go. @param {Hook} hook @param {Plugin[]} plugins */
export function describe(hook, plugins) {
  const { place, filter } = hook
  const types = filter?.moduleType && listOf(filter.moduleType.include ?? filter.moduleType)
  return { plugin: place, name: hook.plugin.name, order: orderOf(hook, plugins), id: filterOf(filter?.id, process.cwd()), code: filterOf(filter?.code), types }
}

/** Lists the hooks that Go calls, by name. @param {Plugin[]} plugins @param {Plugin[]} workerPlugins @param {any} config */
export function listHooks(plugins, workerPlugins, config) {
  /** @type {Record<string, Hook[]>} */
  const lists = Object.fromEntries(bridged.map(name => [name, hooksOf(plugins, name)]))
  for (const name of [...forModules, ...forOutputs]) lists[`worker.${name}`] = hooksOf(workerPlugins, name)
  if (config.command === 'serve') {
    for (const name of forViteServer) lists[name] = hooksOf(plugins, name)
    const proxies = Object.values(config.server.proxy ?? {}).filter(Boolean)
    lists.proxy = [...hooksOf(proxies, 'configure'), ...hooksOf(proxies, 'bypass')]
  }

  // In a build the later hooks wait for the bundle, which they are shown.
  const waits = (/** @type {Hook} */ hook) => config.command === 'build' && hook.order !== 'pre'
  lists.transformBuiltHtml = lists.transformIndexHtml.filter(waits)
  lists.transformIndexHtml = lists.transformIndexHtml.filter(hook => !waits(hook))

  lists.customResolver = config.resolve.alias.filter((/** @type {any} */ alias) => alias.customResolver).map(
    (/** @type {any} */ { customResolver }, /** @type {number} */ i) => ({
      plugin: { name: 'alias' }, place: plugins.length + i, name: 'customResolver', handler: customResolver.resolveId ?? customResolver,
    }),
  )
  return lists
}

/** Names the hooks that cannot run. @param {Plugin[]} plugins @param {boolean} serve @param {import('./config.mjs').Report} report */
export function checkHooks(plugins, serve, report) {
  /** @param {string[]} names */
  const having = names => plugins.filter(plugin => !isReplaced(plugin) && names.some(name => plugin[name]))
  const refused = serve ? [] : refusedInBuilds
  for (const plugin of having(refused)) {
    const hooks = refused.filter(name => plugin[name]).join(' and ')
    report.refusals.push(
      `the plugin "${plugin.name}" uses ${hooks}, which esvue does not run. To build without it, pass --skip-plugin=${familyOf(plugin, plugins)}`,
    )
  }
}

/**
 * One package often makes several plugins, such as "vite:legacy-config" and "vite:legacy-post-process".
 * @param {Plugin} plugin @param {Plugin[]} plugins
 */
function familyOf({ name = '' }, plugins) {
  const [start] = /^(vite:\w+|[^:]+(?=:))/.exec(name) ?? []
  return start && start !== 'vite:vue' && plugins.filter(other => other.name?.startsWith(start)).length > 1 ? start : name
}
