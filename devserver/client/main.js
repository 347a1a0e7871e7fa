// The page's side of the development server: what generated code calls, and the connection.
import { contextFor, emit } from './hot.js'
import { showProblems } from './overlay.js'
import * as registry from './registry.js'
import { addOrder, removeSheet, setOrder, setSheet } from './sheets.js'

/** @import { Report, SheetOrder, Update } from './protocol' */

const home = new URL('..', import.meta.url)
let bundle = ''
/** @type {string[]} */
const entries = []
/** @type {string[]} */
const invalidated = []
/** @type {Map<string, string>} */
const chunks = new Map()
/** @type {WebSocket | undefined} */
let socket
let chunksRunning = 0
let reportDue = false
let updates = Promise.resolve()
let updating = 0
// After an error in a hot update, Vue's tree may no longer match the document.
let spoiled = false
let leaving = false

function reload() {
  emit('vite:beforeFullReload')
  leaving = true
  location.reload()
}

/** Tells the server what has run, once the running script has ended or thrown. */
function scheduleReport() {
  if (reportDue) return
  reportDue = true
  setTimeout(() => {
    reportDue = false
    if (socket?.readyState !== WebSocket.OPEN) return
    /** @type {Report} */
    const report = { bundle, entries, ran: registry.takeNews(), invalidated: invalidated.splice(0), unsure: chunksRunning > 0 }
    socket.send(JSON.stringify(report))
  })
}

function openSocket() {
  return new WebSocket(new URL('socket', home).href.replace(/^http/, 'ws'))
}

function connect() {
  if (socket) return
  socket = openSocket()
  let opened = false
  socket.onopen = () => {
    opened = true
    emit('vite:ws:connect')
    scheduleReport()
  }
  socket.onmessage = ({ data }) => {
    updates = updates.then(() => apply(JSON.parse(data))).catch(error => {
      console.error(error)
      reload()
    })
  }
  socket.onclose = () => {
    emit('vite:ws:disconnect')
    if (!opened) console.warn('[esvue] There is no WebSocket to the development server, so this page will not update.')
    awaitServer(100)
  }
}

/** Reloads once a server answers again. @param {number} delay in milliseconds */
function awaitServer(delay) {
  setTimeout(() => {
    if (leaving) return
    const probe = openSocket()
    probe.onopen = reload
    probe.onclose = () => awaitServer(Math.min(delay * 2, 1000))
  }, delay)
}

/** @param {Update} update */
async function apply({ reload: mustReload, problems, order, chunks: files = {}, prune = [], steps = [], notify = [] }) {
  if (mustReload || (spoiled && steps.length)) return reload()
  if (problems) showProblems(problems)
  if (problems?.length) emit('vite:error', { err: { message: problems[0].text } })
  for (const [id, file] of Object.entries(files)) chunks.set(id, file)
  if (order) setOrder(order)
  for (const id of prune) {
    removeSheet(id)
    await registry.prune(id)
  }
  if (!steps.length && !notify.length) return

  const payload = { type: 'update', updates: steps.map(({ id }) => ({ type: 'js-update', path: `/${id}`, acceptedPath: `/${id}` })) }
  emit('vite:beforeUpdate', payload)
  updating++
  await registry.patch(steps, notify, `${home}patch/`)
  setTimeout(() => updating--)
  emit('vite:afterUpdate', payload)
}

for (const event of ['error', 'unhandledrejection']) addEventListener(event, () => void (spoiled ||= updating > 0))
registry.onNews(scheduleReport)

// A package's import.meta.hot becomes this name.
globalThis.__esvue_hot = /** @type {unknown} */ (undefined)

globalThis.__esvue = {
  connect,
  style: setSheet,
  ran: registry.ran,
  exports: registry.exportsOf,

  /** What import.meta.url is in a patch. */
  get url() {
    return `${home}${bundle}/patch.js`
  },

  /** Runs ahead of each entry. @param {string} name @param {string} entry @param {SheetOrder} order */
  start(name, entry, order) {
    // A file was saved between the requests for two of the page's entries.
    if (bundle && bundle !== name) return reload()
    bundle = name
    entries.push(entry)
    addOrder(order)
    connect()
  },

  /** Runs first and last in each chunk. @param {1 | -1} change */
  running(change) {
    chunksRunning += change
    scheduleReport()
  },

  /** @param {string} id */
  hot: id => contextFor(id, scheduleReport, () => invalidated.push(id)),

  /** What import() does in a patch. @param {string} id */
  async load(id) {
    if (!registry.has(id)) await import(`${home}${bundle}/${chunks.get(id)}`)
    return Object.defineProperty({ ...registry.exportsOf(id) }, Symbol.toStringTag, { value: 'Module' })
  },

  /** A module's live exports, marked so that esbuild finds their default. @param {string} id */
  toCommonJS: id => Object.create(null, { ...Object.getOwnPropertyDescriptors(registry.exportsOf(id)), __esModule: { value: true } }),

  /** @param {any} exports */
  fromCommonJS: exports => (exports?.__esModule ? exports : { ...exports, default: exports }),
}
