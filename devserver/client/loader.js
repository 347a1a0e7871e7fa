// import() of a module that the page lacks. The server links it against those that the page has.
import * as registry from './registry.js'

/** @import { Loaded, Problem } from './protocol' */

/**
 * @typedef {{ id: string, resolve: () => void, reject: (error: unknown) => void }} Request
 * @typedef {object} Listeners
 * @property {(id: string, problems: Problem[]) => void} failed
 * @property {(piece: string) => void} threw
 */

const home = new URL('..', import.meta.url)

/** @type {Map<string, Promise<void>>} */
const loading = new Map()
/** @type {Request[]} */
const waiting = []
let turns = Promise.resolve()
let onBegin = () => {}

/** Runs first in each script. */
export const begin = () => onBegin()

/**
 * Runs a script. Two that were linked at once would each bring the modules that they share, so each waits for its turn.
 * That ends when the script has run, or has come to await something, which may be another import().
 * @template T @param {() => Promise<T>} run @returns {Promise<T>}
 */
export function inTurn(run) {
  const started = turns.then(() => ({ begun: new Promise(resolve => (onBegin = () => setTimeout(resolve))), ended: run() }))
  turns = started.then(({ begun, ended }) => Promise.race([begun, ended.catch(() => {})])).then(() => {})
  return started.then(({ ended }) => ended)
}

/** @param {string[]} ids @returns {Promise<Loaded>} */
export async function link(ids) {
  const response = await fetch(new URL('load', home), { method: 'POST', body: JSON.stringify({ ids, have: registry.ids() }) })
  return response.json()
}

/** @param {Request[]} requests @param {Listeners} listeners */
async function serve(requests, listeners) {
  const missing = requests.filter(({ id }) => !registry.has(id))
  for (const request of requests) if (!missing.includes(request)) request.resolve()
  if (!missing.length) return
  /** @type {Loaded | undefined} */
  let loaded
  try {
    loaded = await link(missing.map(({ id }) => id))
    if (!loaded.piece) throw new TypeError(`Failed to fetch dynamically imported module ${missing[0].id}: ${loaded.problems[0]?.text}`)
    await import(`${home}${loaded.piece}/${loaded.script}`)
    registry.flush()
    for (const request of missing) request.resolve()
  } catch (error) {
    // Alone, each finds out whether the fault is its own.
    if (missing.length > 1) return missing.forEach(request => inTurn(() => serve([request], listeners)))
    if (loaded?.piece) listeners.threw(loaded.piece)
    else if (loaded) listeners.failed(missing[0].id, loaded.problems)
    missing[0].reject(error)
  }
}

/** All that are asked for during one turn are linked together. @param {string} id @param {Listeners} listeners */
export async function load(id, listeners) {
  if (!registry.has(id) && !loading.has(id)) {
    /** @type {Promise<void>} */
    const loaded = new Promise((resolve, reject) => waiting.push({ id, resolve, reject }))
    loading.set(id, loaded.finally(() => loading.delete(id)))
    // The script that is running may not have come to all of its modules yet.
    if (waiting.length === 1) Promise.resolve().then(() => inTurn(() => serve(waiting.splice(0), listeners)))
  }
  await loading.get(id)
  return registry.namespaceOf(id)
}
