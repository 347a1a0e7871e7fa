// The server that plugins see, as Vite documents it. Go does the work: see devserver/plugins.go, which calls the exports.
import { EventEmitter } from 'node:events'
import fs from 'node:fs/promises'
import path from 'node:path'
import { Call, session } from './context.mjs'
import { Channel } from './hot.mjs'
import { createHTTP } from './middleware.mjs'
import { ModuleGraph, unwrap } from './module-graph.mjs'
import { createRunner } from './ssr.mjs'
import { isRecord, listOf, normalizePath, words } from './values.mjs'

/**
 * @typedef {import('../../js/host.mjs').Go} Go
 * @typedef {(action: object) => Promise<void>} Tell Has Go do one of the actions of devserver/plugins.go, after the earlier ones.
 * @typedef {import('./module-graph.mjs').ModuleNode} ModuleNode
 */

/** @type {Channel} */
let channel
/** @type {Awaited<ReturnType<typeof createHTTP>>} */
let http
/** @type {ReturnType<typeof createRunner>} */
let runner

/** Go serves each call on its own, so actions go in batches, one at a time. @param {Go} go @returns {Tell} */
function createTell(go) {
  /** @type {object[]} */
  const waiting = []
  let sent = Promise.resolve()
  return action => {
    if (waiting.push(action) === 1) sent = sent.then(() => go.call('act', waiting.splice(0)))
    return sent
  }
}

/**
 * Makes the members that Vite has, and this server lacks, fail by name when they are used.
 * @template {object} T @param {T} owner @param {string} ownerName @param {string} names
 */
function lacking(owner, ownerName, names) {
  for (const name of words(names)) {
    const fail = (/** @type {string} */ member) => {
      throw new Error(`${member} is not supported by esvue's development server`)
    }
    const value = new Proxy(() => fail(`${ownerName}.${name}`), {
      get: (target, key) => (typeof key === 'symbol' || key === 'then' ? undefined : Reflect.get(target, key) ?? fail(`${ownerName}.${name}.${key}`)),
    })
    Object.defineProperty(owner, name, { value, writable: true, configurable: true })
  }
  return owner
}

/** @param {'client' | 'ssr'} name @param {Channel} hot @param {ModuleGraph} moduleGraph @param {Go} go */
function createEnvironment(name, hot, moduleGraph, go) {
  const { config } = session
  /** @param {string} specifier @param {string} [importer] */
  const resolveId = (specifier, importer) => go.call('resolve', { specifier: unwrap(specifier), importer, skip: [] })
  const environment = {
    name, hot, moduleGraph,
    mode: 'dev',
    config: Object.create(config, { consumer: { value: name === 'ssr' ? 'server' : 'client' } }),
    logger: config.logger,
    plugins: config.plugins,
    depsOptimizer: undefined,
    getTopLevelConfig: () => config,
    pluginContainer: lacking({ resolveId }, 'pluginContainer', 'load transform buildStart close watchChange getModuleInfo'),
    reloadModule: (/** @type {ModuleNode} */ node) => moduleGraph.reload(node),
    /** @param {string} url */
    async transformRequest(url) {
      const found = await resolveId(url)
      if (!found) throw new Error(`Failed to load url ${url}. Does the file exist?`)
      const code = name === 'ssr' ? (await go.call('ssrModule', found.id)).code : await go.call('transformRequest', found.id)
      return (moduleGraph.nodeOf(found.id).transformResult = { code, map: null })
    },
    // Modules are loaded when a page needs them, and pages wait for that.
    async warmupRequest() {},
    async waitForRequestsIdle() {},
  }
  return lacking(environment, `environments.${name}`, 'fetchModule init listen close')
}

/** @param {Tell} tell */
function createWatcher(tell) {
  /** @type {Set<string>} */
  const unwatched = new Set()
  const pathsOf = (/** @type {unknown} */ given) => listOf(given).flat().map(file => path.resolve(file))
  const watcher = Object.assign(new EventEmitter().setMaxListeners(0), {
    options: session.config.server.watch ?? {},
    unwatched,
    /** @param {unknown} given */
    add(given) {
      for (const file of pathsOf(given)) unwatched.delete(file)
      tell({ watch: pathsOf(given) })
      return watcher
    },
    /** @param {unknown} given */
    unwatch(given) {
      for (const file of pathsOf(given)) unwatched.add(file)
      return watcher
    },
    close: async () => void watcher.removeAllListeners(),
  })
  // Plugins emit "change" themselves to have a file's modules updated.
  watcher.on('change', file => !reporting && tell({ touch: [file] }))
  return lacking(watcher, 'watcher', 'getWatched')
}

/** Set while the watcher emits what Go has found. */
let reporting = false

/** Runs the configureServer hooks. @param {{ token: string }} args @param {Go} go */
export async function configure({ token }, go) {
  const { config } = session
  const tell = createTell(go)
  channel = new Channel(tell)
  http = await createHTTP(token, go, tell)
  const clientGraph = new ModuleGraph('client', go, (ids, update) => tell({ invalidate: ids, update }))
  const ssrGraph = new ModuleGraph('ssr', go, async ids => runner.invalidate(ids))
  runner = createRunner(ssrGraph, go)
  const client = createEnvironment('client', channel, clientGraph, go)
  const ssr = Object.assign(createEnvironment('ssr', new Channel(async () => {}), ssrGraph, go), { runner: { import: runner.load } })
  session.environments = { client, ssr }
  // The graph that predates environments stands for both.
  clientGraph.twin = ssrGraph

  const server = (session.server = {
    config,
    environments: session.environments,
    middlewares: http.middlewares,
    httpServer: http.httpServer,
    watcher: createWatcher(tell),
    ws: channel,
    hot: channel,
    moduleGraph: clientGraph,
    pluginContainer: client.pluginContainer,
    /** @type {{ local: string[], network: string[] } | null} */
    resolvedUrls: null,
    reloadModule: client.reloadModule,
    transformRequest: (/** @type {string} */ url, { ssr: forSSR = false } = {}) => (forSSR ? ssr : client).transformRequest(url),
    warmupRequest: client.warmupRequest,
    waitForRequestsIdle: client.waitForRequestsIdle,
    transformIndexHtml: (/** @type {string} */ url, /** @type {string} */ html, originalUrl = url) => go.call('transformPage', { url, html, originalUrl }),
    ssrLoadModule: runner.load,
    // Node applies the modules' source maps to each stack by itself.
    ssrFixStacktrace() {},
    ssrRewriteStacktrace: (/** @type {string} */ stack) => stack,
    restart: () => tell({ restart: true }),
    // The command prints the address, and plugins add to that.
    printUrls() {},
    bindCLIShortcuts() {},
  })
  lacking(server, 'server', 'listen close openBrowser ssrTransform')

  const call = new Call(go)
  const later = []
  for (const hook of session.hooks.configureServer) later.push(await call.run(hook, [server]))
  http.addOwnLayer()
  for (const hook of later) if (typeof hook === 'function') await hook()
  await tell({ routes: http.routes() })
  return call.warnings.map(({ message }) => message)
}

/** @param {{ address: import('node:net').AddressInfo, url: string }} args */
export function listening({ address, url }) {
  const { server } = session
  server.resolvedUrls = { local: [url], network: [] }
  http.announce(address)
  server.watcher.emit('ready')
  server.printUrls()
}

/** @param {{ id: string, imports: string[] }[]} modules */
export function syncModules(modules) {
  for (const { id, imports } of modules) session.server.moduleGraph.setImports(id, imports)
}

/** @param {{ client: number, event: string, data?: unknown }} args */
export const fromPage = ({ client, event, data }) => channel.receive(client, event, data)

const changeTypes = /** @type {Record<string, string>} */ ({ add: 'create', change: 'update', unlink: 'delete' })

/**
 * Tells plugins of changes on disk. For each, it gives the ids of the modules to update, or null if no hook has chosen.
 * @param {{ kind: string, path: string, modules: string[] }[]} events @param {Go} go
 */
export async function changed(events, go) {
  const { watcher } = session.server
  const call = new Call(go)
  const chosen = []
  for (const { kind, path: file, modules } of events) {
    const type = changeTypes[kind]
    runner.invalidateFile(normalizePath(file), type !== 'update')
    if (![...watcher.unwatched].some(left => file === left || file.startsWith(left + path.sep))) {
      reporting = true
      try {
        watcher.emit(kind, file)
        watcher.emit('all', kind, file)
      } finally {
        reporting = false
      }
    }
    chosen.push(type ? await runHotHooks(call, type, normalizePath(file), modules) : null)
  }
  return chosen
}

/** @param {Call} call @param {string} type @param {string} file @param {string[]} ids */
async function runHotHooks(call, type, file, ids) {
  const { server, hooks } = session
  await Promise.all(hooks.watchChange.map(hook => call.run(hook, [file, { event: type }])))
  const modules = ids.map(id => server.moduleGraph.nodeOf(id))
  const context = { type, file, modules, server, timestamp: Date.now(), read: () => fs.readFile(file, 'utf8') }
  const older = type === 'update' ? hooks.handleHotUpdate.filter(({ plugin }) => !plugin.hotUpdate) : []
  const rank = (/** @type {import('./plugins.mjs').Hook} */ { order }) => (order === 'pre' ? 0 : order === 'post' ? 2 : 1)
  for (const hook of [...hooks.hotUpdate, ...older].sort((a, b) => rank(a) - rank(b) || a.place - b.place)) {
    context.modules = (await call.run(hook, [context])) ?? context.modules
  }
  return context.modules === modules ? null : context.modules.filter(isRecord).map(node => node.id)
}

/** Runs the hooks for a server that closes. @param {null} _ @param {Go} go */
export async function close(_, go) {
  const call = new Call(go)
  session.server.httpServer.emit('close')
  for (const name of ['buildEnd', 'closeBundle']) await Promise.all(session.hooks[name].map(hook => call.run(hook, [])))
}
