// The modules that the page has run, and their replacement by patches.
import { changed, handlers, noHandlers } from './hot.js'

/** @import { Exports, Patch, Report } from './protocol' */

/**
 * @typedef {object} Module
 * @property {Exports} exports what import() gives
 * @property {{ exports: unknown } | undefined} commonJS what require() gives, if it is CommonJS
 * @property {number} [after] the last patch that the page had when it ran
 * @property {string} hash
 * @property {string} shape
 * @property {string} component its id in Vue's runtime, or ''
 */

/** @type {Map<string, Module>} */
const modules = new Map()

/**
 * Vue updates a component's first definition in place, so that is the one that later scripts get. The modules of a patch
 * hold the one that ran with them, which is kept up to date here.
 * @type {Map<string, { first: object, later: WeakRef<any>[] }>}
 */
const definitions = new Map()

/** What must wait until all modules of a patch have run. @type {(() => void)[]} */
const pending = []

/** The modules of the running patch whose shape is the same. @type {Set<string>} */
let swapping = new Set()
let lastPatch = 0
let announce = () => {}

/** @param {() => void} callback is called when there is something to report */
export function onNews(callback) {
  announce = callback
}

/** @param {string} id */
export const has = id => modules.has(id)

export const ids = () => [...modules.keys()]

/** @param {string} id */
function moduleOf(id) {
  const module = modules.get(id)
  if (!module) throw new Error(`[esvue] ${id} has not run in this page`)
  return module
}

/** What import() gives. @param {string} id */
export function namespaceOf(id) {
  return Object.defineProperty(moduleOf(id).exports, Symbol.toStringTag, { value: 'Module' })
}

/** What a later script takes for a module: its live exports, marked so that esbuild finds their default. @param {string} id */
export function require(id) {
  const { commonJS, exports } = moduleOf(id)
  return commonJS ? commonJS.exports : Object.create(null, { ...Object.getOwnPropertyDescriptors(exports), __esModule: { value: true } })
}

/** @param {string} id @param {Module} module */
function enter(id, module) {
  modules.set(id, Object.assign(module, { after: lastPatch }))
  changed.add(id)
  announce()
}

/** The last statement of each ES module. @param {string} id @param {Exports} exports @param {string} hash @param {string} shape @param {string} component */
export function ran(id, exports, hash, shape, component) {
  const before = swapping.has(id) ? modules.get(id) : undefined
  const shared = component ? enterComponent(component, exports, Boolean(before)) : exports
  enter(id, { exports: before?.exports ?? shared, commonJS: undefined, hash, shape, component })
}

/** The last statement of any other. @param {string} id @param {any} exports @param {string} hash */
export function ranCommonJS(id, exports, hash) {
  /** @type {Exports | undefined} */
  let namespace
  enter(id, {
    get exports() {
      return (namespace ??= exports?.__esModule ? { ...exports } : { ...exports, default: exports })
    },
    commonJS: { exports }, hash, shape: '', component: '',
  })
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
  const options = next.__vccOpts ?? next
  options.__hmrId = id
  const known = definitions.get(id)
  if (!known) {
    definitions.set(id, { first: next, later: [] })
    vue?.createRecord(id, next)
    return exports
  }
  pending.push(() => {
    if (!vue) throw new Error('[esvue] This build of Vue has no hot updates')
    const rerenders = templateOnly && options.render
    known.later = known.later.filter(reference => reference.deref())
    for (const held of known.later.map(reference => reference.deref())) {
      if (!rerenders) for (const key of Object.keys(held)) if (!(key in options)) delete held[key]
      Object.assign(held, rerenders ? { render: options.render } : options)
    }
    if (rerenders) return vue.rerender(id, options.render)
    known.later.push(new WeakRef(options))
    vue.reload(id, next)
  })
  return Object.create(null, { ...Object.getOwnPropertyDescriptors(exports), default: { value: known.first, enumerable: true } })
}

/** Shows the components that have run again. */
export function flush() {
  for (const apply of pending.splice(0)) apply()
}

/** @returns {Report['ran']} the modules that have run, or changed their handlers, since the last call */
export function takeNews() {
  const news = []
  for (const id of changed) {
    const module = modules.get(id)
    if (!module) continue
    const { self = [], imports = [], exports } = handlers.get(id) ?? {}
    const names = () => Object.keys(module.exports)
    // Vue replaces a component, but not what its file exports beside it.
    const onlyComponent = module.component !== '' && names().length === 1
    // A script that a component names in its src is replaced with that component, whatever a plugin has made it accept.
    const ownHandler = self.length > 0 && (module.component !== '' || !definitions.has(module.exports.default?.__hmrId))
    const acceptsSelf = onlyComponent || (exports ? names().every(name => exports.includes(name)) : ownHandler)
    news.push({ id, hash: module.hash, shape: module.shape, after: module.after ?? 0, acceptsSelf, accepts: imports.flatMap(({ specifiers }) => specifiers), exports })
  }
  changed.clear()
  return news
}

/** Ends the run of a module, and gives its handlers. @param {string} id */
async function dispose(id) {
  const own = handlers.get(id)
  if (!own) return
  // It hears of the update until its next run begins.
  handlers.set(id, { ...noHandlers(own.data), listeners: own.listeners })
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

/** Runs a patch, then the handlers that accept its modules. @param {Patch} patch @param {() => unknown} run */
export async function patch({ number, steps, notify }, run) {
  lastPatch = number
  const listeners = [...new Set(notify.map(({ id }) => id))].map(id => ({ id, imports: handlers.get(id)?.imports ?? [] }))
  const ended = []
  for (const { id } of steps) ended.push({ id, callbacks: (await dispose(id))?.self ?? [] })
  swapping = new Set(steps.filter(({ swap }) => swap).map(({ id }) => id))
  try {
    await run()
  } finally {
    swapping.clear()
  }
  flush()
  for (const { id, callbacks } of ended) for (const callback of callbacks) callback(namespaceOf(id))
  for (const { id, imports } of listeners) {
    for (const { specifiers, list, callback } of imports) {
      const updated = specifiers.map(specifier => notify.find(notice => notice.id === id && notice.specifier === specifier))
      const values = updated.map(notice => notice && namespaceOf(notice.import))
      if (values.some(Boolean)) callback?.(list ? values : values[0])
    }
  }
}
