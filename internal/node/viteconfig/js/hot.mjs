// server.ws and environment.hot: messages between plugins and pages. Go holds the sockets.
import { session } from './context.mjs'
import { idOfURL } from './module-graph.mjs'

/** @typedef {{ send: (payload: any, data?: unknown) => void }} Client */

export class Channel {
  /** @type {Map<number, Client>} */
  #clients = new Map()
  /** @type {Map<string, Set<Function>>} */
  #listeners = new Map()
  #tell

  /** @param {import('./dev-server.mjs').Tell} tell */
  constructor(tell) {
    this.#tell = tell
  }

  get clients() {
    return new Set(this.#clients.values())
  }

  /** Takes a payload, or an event's name and data. @param {any} payload @param {unknown} [data] */
  send = (payload, data) => this.#send(0, payload, data)

  /** @param {string} event @param {Function} listener */
  on = (event, listener) => void this.#listeners.getOrInsert(event, new Set()).add(listener)

  /** @param {string} event @param {Function} listener */
  off = (event, listener) => void this.#listeners.get(event)?.delete(listener)

  listen() {}
  async close() {}

  /** @param {number} client Zero stands for all. @param {any} payload @param {unknown} data */
  #send(client, payload, data) {
    if (typeof payload === 'string') payload = { type: 'custom', event: payload, data }
    if (payload.type !== 'update') return void this.#tell({ send: payload, client })
    // Pages do not fetch modules by URL, so Go makes the update.
    const { moduleGraph } = session.environments.client
    const ids = payload.updates.map((/** @type {any} */ { path, acceptedPath = path }) => moduleGraph.urlToModuleMap.get(acceptedPath)?.id ?? idOfURL(acceptedPath))
    this.#tell({ invalidate: ids, update: true })
  }

  /** Takes a page's custom event, or the news that it has come or gone. @param {number} id @param {string} event @param {unknown} data */
  receive(id, event, data) {
    const client = this.#clients.getOrInsert(id, { send: (payload, data) => this.#send(id, payload, data) })
    if (event === 'vite:client:disconnect') this.#clients.delete(id)
    if (event === 'vite:client:connect') this.#emit('connection', client)
    this.#emit(event, data, client)
  }

  /** @param {string} event @param {unknown[]} args */
  #emit(event, ...args) {
    for (const listener of [...(this.#listeners.get(event) ?? [])]) {
      Promise.try(() => listener(...args)).catch(error => session.config.logger.error(`a listener of ${event} failed: ${error?.stack ?? error}`))
    }
  }
}
