// import.meta.hot, as Vite defines it.

/** @typedef {(...values: any[]) => unknown} Callback */

/**
 * What one run of a module has asked for.
 * @typedef {object} Handlers
 * @property {object} data
 * @property {Callback[]} self
 * @property {{ specifiers: string[], list: boolean, callback?: Callback }[]} imports
 * @property {Callback[]} dispose
 * @property {Callback[]} prune
 * @property {{ event: string, callback: Callback }[]} listeners
 */

/** @type {Map<string, Handlers>} */
export const handlers = new Map()

/** The modules whose handlers have changed since the last report. @type {Set<string>} */
export const changed = new Set()

/** @param {string} event @param {object} [payload] */
export function emit(event, payload = {}) {
  for (const { listeners } of handlers.values()) {
    for (const listener of listeners) if (listener.event === event) listener.callback(payload)
  }
}

/**
 * Starts a run of a module. Only `data` is left of the one before.
 * @param {string} id
 * @param {() => void} report asks for a report to the server
 * @param {() => void} refuse notes that the module has refused an update
 */
export function contextFor(id, report, refuse) {
  /** @type {Handlers} */
  const own = { data: handlers.get(id)?.data ?? {}, self: [], imports: [], dispose: [], prune: [], listeners: [] }
  handlers.set(id, own)
  return {
    data: own.data,

    /** @param {string | string[] | Callback} [what] @param {Callback} [callback] */
    accept(what = () => {}, callback) {
      if (typeof what === 'function') own.self.push(what)
      else own.imports.push({ specifiers: [what].flat(), list: Array.isArray(what), callback })
      changed.add(id)
      report()
    },

    /** @param {string} [message] */
    invalidate(message) {
      if (message) console.debug(`[esvue] ${id}: ${message}`)
      emit('vite:invalidate', { path: `/${id}`, message })
      refuse()
      report()
    },

    /** @param {Callback} callback */
    dispose: callback => void own.dispose.push(callback),
    /** @param {Callback} callback */
    prune: callback => void own.prune.push(callback),
    /** @param {string} event @param {Callback} callback */
    on: (event, callback) => void own.listeners.push({ event, callback }),
    /** @param {string} event @param {Callback} callback */
    off: (event, callback) => void (own.listeners = own.listeners.filter(other => other.event !== event || other.callback !== callback)),

    // Without acceptExports the change goes on to the importers, and no plugin on the server listens to send.
    acceptExports() {},
    decline() {},
    send() {},
  }
}
