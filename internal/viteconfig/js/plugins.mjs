// Which plugins run, and in which order their hooks do.
import { filterOf, isRecord, listOf, words } from './values.mjs'

/**
 * @typedef {Record<string, any>} Plugin
 * @typedef {{ plugin: Plugin, place: number, name: string, handler: Function, order?: string, filter?: any }} Hook
 */

export const bridged = words('buildStart resolveId load transform transformIndexHtml buildEnd generateBundle writeBundle closeBundle')
const forViteServer = words('configureServer handleHotUpdate hotUpdate')
const refusedAlways = ['options']
const refusedInBuilds = words(`outputOptions moduleParsed resolveDynamicImport renderStart renderChunk renderDynamicImport
  resolveFileUrl resolveImportMeta banner footer intro outro buildApp`)

/** Says whether esvue does a plugin's work itself. A preset from a package may hold the real ones. @param {Plugin} plugin */
const isReplaced = ({ name = '' }) => name === 'vite:vue' || name.startsWith('@tailwindcss/vite')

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

/** Describes a hook for Go. @param {Hook} hook */
export function describe({ plugin, place, order, filter }) {
  const types = filter?.moduleType && listOf(filter.moduleType.include ?? filter.moduleType)
  return { plugin: place, phase: rank(order ?? plugin.enforce), id: filterOf(filter?.id, process.cwd()), code: filterOf(filter?.code), types }
}

/** Names the hooks that cannot run. @param {Plugin[]} plugins @param {boolean} serve @param {import('./config.mjs').Report} report */
export function checkHooks(plugins, serve, report) {
  /** @param {string[]} names */
  const having = names => plugins.filter(plugin => !isReplaced(plugin) && names.some(name => plugin[name]))
  const refused = serve ? refusedAlways : [...refusedAlways, ...refusedInBuilds]
  for (const plugin of having(refused)) {
    const hooks = refused.filter(name => plugin[name]).join(' and ')
    report.refusals.push(
      `the plugin "${plugin.name}" uses ${hooks}, which esvue does not run. To build without it, pass --skip-plugin=${familyOf(plugin, plugins)}`,
    )
  }
  const names = having(forViteServer).map(({ name }) => name)
  if (serve && names.length) report.warnings.push(`the hooks for Vite's own server do not run, in ${names.join(', ')}`)
}

/**
 * One package often makes several plugins, such as "vite:legacy-config" and "vite:legacy-post-process".
 * @param {Plugin} plugin @param {Plugin[]} plugins
 */
function familyOf({ name = '' }, plugins) {
  const [start] = /^(vite:\w+|[^:]+(?=:))/.exec(name) ?? []
  return start && start !== 'vite:vue' && plugins.filter(other => other.name?.startsWith(start)).length > 1 ? start : name
}
