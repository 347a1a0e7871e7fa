// import.meta.hot, as Vite defines it.

/** @typedef {(...values: any[]) => unknown} Callback */

/**
 * What one run of a module has asked for.
 * @typedef {object} Handlers
 * @property {object} data
 * @property {Callback[]} self
 * @property {string[] | undefined} exports Set if `self` accepts only these.
 * @property {{ specifiers: string[], list: boolean, callback?: Callback }[]} imports
 * @property {Callback[]} dispose
 * @property {Callback[]} prune
 * @property {{ event: string, callback: Callback }[]} listeners
 *
 * @typedef {object} Server What a module can ask of the server.
 * @property {() => void} report
 * @property {(id: string) => void} refuse Notes that a module has refused an update.
 * @property {(event: string, data: unknown) => void} send
 */

/** @type {Map<string, Handlers>} */
export const handlers = new Map()

/** The modules whose handlers have changed since the last report. @type {Set<string>} */
export const changed = new Set()

/** @param {object} data @returns {Handlers} */
export const noHandlers = data => ({ data, self: [], exports: undefined, imports: [], dispose: [], prune: [], listeners: [] })

/** The path that Vite's events name a module by. @param {string} id */
export const pathOf = id => (id.startsWith('virtual:') ? `/@id/${id.slice('virtual:'.length).replace('\0', '__x00__')}` : `/${id}`)

/** @param {string} event @param {unknown} payload */
export async function emit(event, payload) {
  const listeners = [...handlers.values()].flatMap(own => own.listeners).filter(listener => listener.event === event)
  await Promise.all(listeners.map(({ callback }) => new Promise(resolve => resolve(callback(payload))).catch(reportError)))
}

/** Starts a run of a module. Only `data` is left of the one before. @param {string} id @param {Server} server */
export function contextFor(id, server) {
  const own = noHandlers(handlers.get(id)?.data ?? {})
  handlers.set(id, own)
  function announce() {
    changed.add(id)
    server.report()
  }
  return {
    data: own.data,

    /** @param {string | string[] | Callback} [what] @param {Callback} [callback] */
    accept(what = () => {}, callback) {
      if (typeof what === 'function') own.self.push(what)
      else own.imports.push({ specifiers: [what].flat(), list: Array.isArray(what), callback })
      announce()
    },

    /** @param {string | string[]} names @param {Callback} callback */
    acceptExports(names, callback = () => {}) {
      own.exports = [...(own.exports ?? []), ...[names].flat()]
      own.self.push(callback)
      announce()
    },

    /** @param {string} [message] */
    invalidate(message) {
      if (message) console.debug(`[esvue] ${id}: ${message}`)
      emit('vite:invalidate', { path: pathOf(id), message })
      server.refuse(id)
    },

    /** @param {Callback} callback */
    dispose: callback => void own.dispose.push(callback),
    /** @param {Callback} callback */
    prune: callback => void own.prune.push(callback),
    /** @param {string} event @param {Callback} callback */
    on: (event, callback) => void own.listeners.push({ event, callback }),
    /** @param {string} event @param {Callback} callback */
    off: (event, callback) => void (own.listeners = own.listeners.filter(other => other.event !== event || other.callback !== callback)),
    send: server.send,

    // It does nothing in Vite either.
    decline() {},
  }
}
