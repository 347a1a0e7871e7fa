// The modules that the page has run, and their replacement by patches.
import { changed, handlers } from './hot.js'

/** @import { Exports, Report, Step, Update } from './protocol' */

/**
 * @typedef {object} Module
 * @property {Exports} exports what its importers get
 * @property {string} hash
 * @property {string} shape
 * @property {string} component its id in Vue's runtime, or ''
 */

/** @type {Map<string, Module>} */
const modules = new Map()

// Vue updates a component's first definition in place, so that is the one that every importer must hold.
/** @type {Map<string, object>} */
const definitions = new Map()

/** What must wait until all patches of an update have run. @type {(() => void)[]} */
const pending = []

/** @type {Step | undefined} */
let runningStep
let announce = () => {}

/** @param {() => void} callback is called when there is something to report */
export function onNews(callback) {
  announce = callback
}

/** @param {string} id */
export const has = id => modules.has(id)

/** @param {string} id */
export function exportsOf(id) {
  const module = modules.get(id)
  if (!module) throw new Error(`[esvue] ${id} has not run in this page`)
  return module.exports
}

/**
 * The last statement of each module.
 * @param {string} id
 * @param {Exports} exports
 */
export function ran(id, exports, hash = '', shape = '', component = '') {
  const before = modules.get(id)
  const swap = before && runningStep?.id === id && runningStep.swap
  const shared = component ? enterComponent(component, exports, Boolean(swap)) : exports
  modules.set(id, { exports: swap ? before.exports : shared, hash, shape, component })
  changed.add(id)
  announce()
  return exports
}

/**
 * @param {string} id
 * @param {Exports} exports
 * @param {boolean} templateOnly
 * @returns {Exports} the exports, with the first definition as the default
 */
function enterComponent(id, exports, templateOnly) {
  const vue = globalThis.__VUE_HMR_RUNTIME__
  const next = exports.default
  const first = definitions.get(id)
  if (!first) {
    const options = next.__vccOpts ?? next
    options.__hmrId = id
    definitions.set(id, next)
    vue?.createRecord(id, next)
    return exports
  }
  if (!vue) throw new Error('[esvue] This build of Vue has no hot updates')
  const options = next.__vccOpts ?? next
  options.__hmrId = id
  pending.push(() => (templateOnly && options.render ? vue.rerender(id, options.render) : vue.reload(id, next)))
  return Object.create(null, { ...Object.getOwnPropertyDescriptors(exports), default: { value: first, enumerable: true } })
}

/** @returns {Report['ran']} the modules that have run, or changed their handlers, since the last call */
export function takeNews() {
  const news = []
  for (const id of changed) {
    const module = modules.get(id)
    if (!module) continue
    const own = handlers.get(id)
    // Vue replaces a component, but not what its file exports beside it.
    const onlyComponent = module.component !== '' && Object.keys(module.exports).length === 1
    const accepts = own?.imports.flatMap(({ specifiers }) => specifiers) ?? []
    news.push({ id, hash: module.hash, shape: module.shape, acceptsSelf: onlyComponent || Boolean(own?.self.length), accepts })
  }
  changed.clear()
  return news
}

/** Ends the run of a module, and gives its handlers. @param {string} id */
async function dispose(id) {
  const own = handlers.get(id)
  if (!own) return
  handlers.set(id, { ...own, self: [], imports: [], dispose: [], prune: [], listeners: [] })
  for (const callback of own.dispose) await callback(own.data)
  return own
}

/** Forgets a module that nothing imports any more. @param {string} id */
export async function prune(id) {
  const own = await dispose(id)
  for (const callback of own?.prune ?? []) await callback(own?.data)
  modules.delete(id)
  handlers.delete(id)
}

/**
 * Runs patches in order, then the handlers that accept them.
 * @param {Step[]} steps
 * @param {NonNullable<Update['notify']>} notices
 * @param {string} folder the URL under which debuggers list the patches
 */
export async function patch(steps, notices, folder) {
  const listeners = [...new Set(notices.map(({ id }) => id))].map(id => ({ id, imports: handlers.get(id)?.imports ?? [] }))
  for (const step of steps) {
    const old = await dispose(step.id)
    runningStep = step
    // An indirect eval is much quicker than importing a blob, and sees only globals.
    await (0, eval)(`${step.code}\n//# sourceURL=${folder}${encodeURIComponent(step.id)}`)
    runningStep = undefined
    for (const callback of old?.self ?? []) pending.push(() => callback(exportsOf(step.id)))
  }
  for (const apply of pending.splice(0)) apply()

  for (const { id, imports } of listeners) {
    for (const { specifiers, list, callback } of imports) {
      const updated = specifiers.map(specifier => notices.find(notice => notice.id === id && notice.specifier === specifier))
      const values = updated.map(notice => notice && exportsOf(notice.import))
      if (values.some(Boolean)) callback?.(list ? values : values[0])
    }
  }
}
