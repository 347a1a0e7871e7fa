// The page's side of the development server: what generated code calls, and the connection. It is also /@vite/client.
import { contextFor, emit, pathOf } from './hot.js'
import * as loader from './loader.js'
import { showProblems } from './overlay.js'
import * as registry from './registry.js'
import settings from './settings.js'
import { addOrder, refreshLinks, removeSheet, setOrder, setSheet } from './sheets.js'

/** @import { Patch, Problem, Report, Start, State, Update } from './protocol' */

const home = new URL('..', import.meta.url)

/** @type {State} */
const state = { epoch: '', readAt: 0, patched: 0, entries: [], failed: [], threw: '' }
/** @type {string[]} */
const invalidated = []
/** Custom events that wait for the socket to open. @type {string[]} */
const unsent = []
/** The pieces of the entries that have begun and not ended. @type {string[]} */
const running = []
/** The piece that the page's script entries share. */
let group = ''
let reportDue = false
let updates = Promise.resolve()
let updating = 0
// After an error in a hot update, Vue's tree may no longer match the document.
let spoiled = false
let leaving = false

/** @param {object} [payload] */
async function reload(payload = { type: 'full-reload', path: '*' }) {
  leaving = true
  await emit('vite:beforeFullReload', payload)
  location.reload()
}

/** @param {Problem[]} problems */
function show(problems) {
  if (!settings.noOverlay) showProblems(problems)
  else for (const { text, file } of problems) console.error(`[esvue] ${file}: ${text}`)
}

/** Tells the server what has run. */
function report() {
  if (socket.readyState !== WebSocket.OPEN) return
  /** @type {Report} */
  const message = { ...state, ran: registry.takeNews(), invalidated: invalidated.splice(0) }
  socket.send(JSON.stringify(message))
}

/** Reports once the running script has ended or thrown. */
function scheduleReport() {
  if (reportDue) return
  reportDue = true
  setTimeout(() => {
    reportDue = false
    report()
  })
}

/** @type {import('./hot.js').Server} */
const server = {
  report: scheduleReport,
  refuse(id) {
    invalidated.push(id)
    scheduleReport()
  },
  send(event, data) {
    const message = JSON.stringify({ event, data })
    if (socket.readyState === WebSocket.CONNECTING) unsent.push(message)
    else socket.send(message)
  },
}

/** @type {import('./loader.js').Listeners} */
const listeners = {
  failed(id, problems) {
    if (!state.failed.includes(id)) state.failed.push(id)
    show(problems)
    scheduleReport()
  },
  threw(piece) {
    state.threw = piece
    scheduleReport()
  },
}

function openSocket() {
  const { protocol, host, port, path } = settings
  const url = new URL(path ? `../${path.replace(/^\//, '')}` : 'socket', home)
  const scheme = protocol || url.protocol.replace('http', 'ws').slice(0, -1)
  const number = port || url.port
  return new WebSocket(`${scheme}://${host || url.hostname}${number && `:${number}`}${url.pathname}`, 'esvue-hmr')
}

const socket = openSocket()
let opened = false
socket.onopen = () => {
  opened = true
  for (const message of unsent.splice(0)) socket.send(message)
  emit('vite:ws:connect', { webSocket: socket })
  scheduleReport()
}
socket.onmessage = ({ data }) => {
  updates = updates.then(() => apply(JSON.parse(data))).catch(error => {
    console.error(error)
    spoiled = true
    if (error instanceof EvalError) reload() // the page's Content Security Policy forbids patches
  })
}
socket.onclose = () => {
  emit('vite:ws:disconnect', { webSocket: socket })
  if (opened) awaitServer(100)
  else console.warn('[esvue] There is no WebSocket to the development server, so this page will not update.')
}

/** Reloads once a server answers again. @param {number} delay in milliseconds */
function awaitServer(delay) {
  setTimeout(() => {
    if (leaving) return
    const probe = openSocket()
    probe.onopen = () => reload()
    probe.onclose = () => awaitServer(Math.min(delay * 2, 1000))
  }, delay)
}

/** @param {Update} update */
async function apply({ reload: mustReload, problems, order, prune, patch, links, payload }) {
  if (mustReload || (spoiled && patch)) return reload()
  if (payload) await applyPayload(payload)
  if (problems) show(problems)
  if (problems?.length) await emit('vite:error', { type: 'error', err: { message: problems[0].text, stack: '', id: problems[0].file } })
  if (order) setOrder(order)
  if (prune) await emit('vite:beforePrune', { type: 'prune', paths: prune.map(pathOf) })
  for (const id of prune ?? []) {
    removeSheet(id)
    await registry.prune(id)
  }
  if (patch) await announced('js-update', patch.steps.map(({ id }) => pathOf(id)), () => run(patch))
  if (links) await announced('css-update', links, () => refreshLinks(links, home.origin))
}

/** @param {string} type @param {string[]} paths @param {() => Promise<unknown>} update */
async function announced(type, paths, update) {
  const payload = { type: 'update', updates: paths.map(path => ({ type, path, acceptedPath: path, timestamp: Date.now() })) }
  await emit('vite:beforeUpdate', payload)
  await update()
  await emit('vite:afterUpdate', payload)
}

/** @param {Patch} patch */
async function run(patch) {
  const { code, url, steps } = patch
  // An indirect eval is much quicker than an import, and sees only globals.
  const start = async () => (url ? import(`${home}${url}`) : code && (0, eval)(`${code}\n//# sourceURL=${home}patch/${encodeURIComponent(steps[0].id)}`))
  updating++
  try {
    await loader.inTurn(() => registry.patch(patch, start))
  } finally {
    setTimeout(() => updating--)
    state.patched = patch.number
    report()
  }
}

/** Does what a plugin has sent. @param {any} payload */
async function applyPayload(payload) {
  const { type, event, data, path, err } = payload
  if (type === 'custom') await emit(event, data)
  if (type === 'error') {
    await emit('vite:error', payload)
    const { file = err.id ?? '', line = 0, column = 0 } = err.loc ?? {}
    show([{ text: String(err.message), notes: err.frame ?? err.stack ?? '', file, line, column, before: '', marked: '', after: '' }])
  }
  const here = decodeURI(location.pathname).replace(/\/$/, '/index.html')
  const isOtherPage = path?.endsWith('.html') && path !== '/index.html' && here !== decodeURI(new URL(`..${path}`, home).pathname)
  if (type === 'full-reload' && !isOtherPage) await reload(payload)
}

addEventListener('unhandledrejection', () => void (spoiled ||= updating > 0))
addEventListener('error', () => {
  spoiled ||= updating > 0
  if (running.length) listeners.threw(running[0])
})
registry.onNews(scheduleReport)

/** Settles when the page's own module scripts have begun to run. */
const parsed = new Promise(resolve => {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'))
  if (document.readyState === 'complete' || navigation?.domContentLoadedEventStart) resolve(undefined)
  else document.addEventListener('DOMContentLoaded', resolve)
})

// import.meta.hot becomes this name in a module that has no context of its own.
globalThis.__esvue_hot = /** @type {unknown} */ (undefined)

globalThis.__esvue = {
  style: setSheet,
  ran: registry.ran,
  ranCommonJS: registry.ranCommonJS,
  require: registry.require,
  begin: loader.begin,

  /** What import.meta.url is. */
  url: `${home}script/module.js`,

  /** Runs ahead of each entry. @param {Start} start @param {string} url has the version of the page's file */
  start({ piece, epoch, entry, grouped, order }, url) {
    // A file was saved, or an entry was added, between the requests for two of the page's entries.
    if (!entry.endsWith('.html') && (group ||= piece) !== piece && grouped) reload()
    state.epoch ||= epoch
    state.readAt ||= Number(new URL(url).searchParams.get('at'))
    state.entries.push(entry)
    running.push(piece)
    addOrder(order)
    scheduleReport()
  },

  /** Runs after each entry. */
  end() {
    if (running.pop() === state.threw) listeners.threw('')
  },

  /** Runs in place of an entry that has errors. @param {string} id */
  async fail(id) {
    listeners.failed(id, (await loader.link([id])).problems)
  },

  /** Runs a module that the page has asked for by its URL. @param {string} id */
  async enter(id) {
    await parsed
    if (!state.entries.includes(id)) state.entries.push(id)
    return loader.load(id, listeners)
  },

  /** What import() does. @param {string} id */
  load: id => loader.load(id, listeners),

  /** @param {string} id */
  hot: id => contextFor(id, server),
}

// What plugins import from /@vite/client.
export { setSheet as updateStyle, removeSheet as removeStyle }

/** @param {string} path */
export const createHotContext = path => contextFor(`url:${path}`, server)

/** @param {string} url @param {string} query */
export const injectQuery = (url, query) => url.replace(/^([^?#]*)\??([^#]*)/, (_, path, others) => `${path}?${query}${others && `&${others}`}`)
