// server.middlewares and server.httpServer. Go keeps the socket and the guards, and passes on the requests that a
// middleware may want to a private port here. The layer that stands for Vite's own middleware passes them back.
import { EventEmitter, once } from 'node:events'
import { session } from './context.mjs'

/**
 * @typedef {import('node:http').IncomingMessage & { originalUrl?: string }} Request
 * @typedef {import('node:http').ServerResponse} Response
 * @typedef {(error?: unknown) => void} Next
 * @typedef {{ route: string, handle: Function }} Layer
 * @typedef {object} Handover What one side tells the other of a request. See devserver/middleware.go.
 * @property {string} token
 * @property {'first' | 'last' | 'proxy' | 'files' | 'page'} stage
 * @property {string} [originalUrl]
 * @property {string} [remote]
 * @property {string} [proxy]
 * @property {string} [host] As it was before the listeners of proxyReq ran.
 * @property {number} [port] Where Go takes it back.
 */

const header = 'x-esvue'

/** A Connect app. */
function createApp() {
  /** @type {Layer[]} */
  const stack = []

  /** @param {Request} request @param {Response} response @param {Next} done @param {number} place of the first layer to try */
  function handle(request, response, done, place = 0) {
    request.originalUrl ??= request.url
    /** Puts back what a layer's route has taken off the URL. */
    let restore = () => {}
    /** @type {Next} */
    function next(error) {
      restore()
      restore = () => {}
      const layer = stack[place++]
      if (!layer) return done(error)
      const { route, handle: run } = layer
      const url = request.url ?? '/'
      const rest = url.slice(route.length)
      const isUnder = url.toLowerCase().startsWith(route.toLowerCase()) && /^($|[/.?#])/.test(rest)
      if (!isUnder || Boolean(error) !== (run.length === 4)) return next(error)
      if (route) {
        const slash = rest.startsWith('/') ? '' : '/'
        request.url = slash + rest
        restore = () => void (request.url = route + request.url?.slice(slash.length))
      }
      Promise.try(() => (error ? run(error, request, response, next) : run(request, response, next))).catch(next)
    }
    next()
  }

  const app = Object.assign((/** @type {Request} */ request, /** @type {Response} */ response, /** @type {Next} */ done) => handle(request, response, done), {
    stack, handle,
    onUse() {},
    /** @param {any} route @param {any} [handler] */
    use(route, handler) {
      if (typeof route !== 'string') [route, handler] = ['', route]
      stack.push({ route: route.replace(/\/$/, ''), handle: typeof handler === 'function' ? handler : handler.handle.bind(handler) })
      app.onUse()
      return app
    },
  })
  return app
}

/** Runs the `configure` of each proxy that has hooks. @returns {Map<string, { options: any, events: EventEmitter }>} */
function configureProxies() {
  const proxies = new Map()
  for (const [prefix, options] of Object.entries(session.config.server.proxy ?? {})) {
    if (!options?.configure && !options?.bypass) continue
    const events = Object.assign(new EventEmitter(), { options })
    options.configure?.(events, options)
    if (events.listenerCount('proxyReqWs')) session.config.logger.warn(`server.proxy["${prefix}"]: WebSockets pass without the event proxyReqWs`)
    proxies.set(prefix, { options, events })
  }
  return proxies
}

/** @param {string} token @param {import('../../js/host.mjs').Go} go @param {import('./dev-server.mjs').Tell} tell */
export async function createHTTP(token, go, tell) {
  const http = process.getBuiltinModule('node:http')
  const agent = new http.Agent({ keepAlive: true })
  const middlewares = createApp()
  const proxies = configureProxies()
  let goPort = 0

  /** @param {Request} request @param {Partial<Handover>} handover */
  function askGo({ method, url, headers, originalUrl, socket }, handover) {
    const own = encodeURIComponent(JSON.stringify({ token, originalUrl, remote: socket.remoteAddress, ...handover }))
    // As in any Connect app, a middleware may have set a path that is not escaped.
    const path = url?.replace(/[^\x21-\x7e]+/g, encodeURI)
    return http.request({ host: '127.0.0.1', port: goPort, agent, method, path, headers: { ...headers, [header]: own } })
  }

  /** @param {import('node:http').ClientRequest} outgoing @param {Request} request @param {Response} response @returns {Promise<Request>} */
  async function answerTo(outgoing, request, response, withBody = false) {
    const abandon = () => response.writableFinished || outgoing.destroy()
    outgoing.on('error', () => {}).on('close', () => response.off('close', abandon))
    response.on('close', abandon)
    if (withBody && !request.readableEnded) request.pipe(outgoing)
    else if (!outgoing.writableEnded) {
      if (!outgoing.headersSent) for (const name of ['content-length', 'transfer-encoding']) outgoing.removeHeader(name)
      outgoing.end()
    }
    return (await once(outgoing, 'response'))[0]
  }

  /** @param {Request} answer @param {Response} response */
  function relay(answer, response) {
    if (response.writableEnded) return void answer.resume()
    if (!response.headersSent) {
      response.statusCode = answer.statusCode ?? 502
      for (const [name, value] of Object.entries(answer.headers)) if (value != null && name !== 'connection') response.setHeader(name, value)
    }
    answer.on('error', () => response.destroy()).pipe(response)
  }

  /** Reports whether the request has been answered. @param {string} prefix @param {Request} request @param {Response} response */
  async function proxy(prefix, request, response) {
    const { options, events } = proxies.get(prefix) ?? {}
    const bypassed = await options?.bypass?.(request, response, options)
    if (typeof bypassed === 'string') request.url = bypassed
    if (bypassed === false) response.writeHead(404).end()
    if (typeof bypassed === 'string' || response.writableEnded) return response.writableEnded

    request.url = await go.call('rewriteForProxy', { proxy: prefix, url: request.url })
    const outgoing = askGo(request, { stage: 'proxy', proxy: prefix, host: request.headers.host })
    events?.emit('proxyReq', outgoing, request, response, options)
    const answer = await answerTo(outgoing, request, response, true)
    const failure = answer.headers[header]
    delete answer.headers[header]
    if (!failure) events?.emit('proxyRes', answer, request, response)
    else if (events?.listenerCount('error')) events.emit('error', new Error(decodeURIComponent(String(failure))), request, response, options.target)
    if (failure || !options?.selfHandleResponse) relay(answer, response)
    return true
  }

  /** Proxies, files and modules. @param {Request} request @param {Response} response @param {Next} next */
  async function viteOwnMiddleware(request, response, next) {
    if (response.writableEnded) return
    const prefix = await go.call('findProxy', request.url)
    if (prefix && (await proxy(prefix, request, response))) return
    const answer = await answerTo(askGo(request, { stage: 'files' }), request, response, request.url?.includes('/@esvue/'))
    const left = answer.headers[header]
    if (!left) return relay(answer, response)
    answer.resume()
    request.url = decodeURIComponent(String(left))
    next()
  }

  /** What no middleware has answered may be a page. @param {Request} request @param {Response} response @param {any} error */
  async function finish(request, response, error) {
    if (error) {
      session.config.logger.error(`a middleware failed on ${request.originalUrl}: ${error.stack ?? error}`)
      if (response.headersSent) return void response.destroy()
      return void response.writeHead(500, { 'content-type': 'text/plain; charset=utf-8' }).end(String(error.message ?? error))
    }
    if (!response.writableEnded) relay(await answerTo(askGo(request, { stage: 'page' }), request, response), response)
  }

  /** Only Go knows the token, so other programs cannot get round the guards. @param {Request} request @returns {Handover | undefined} */
  function admit(request) {
    const text = String(request.headers[header])
    if (!text.includes(token)) return void request.socket.destroy()
    const handover = JSON.parse(decodeURIComponent(text))
    delete request.headers[header]
    request.rawHeaders.splice(request.rawHeaders.indexOf(text) - 1, 2)
    request.originalUrl = handover.originalUrl
    Object.defineProperty(request.socket, 'remoteAddress', { value: handover.remote, configurable: true })
    goPort = handover.port
    return handover
  }

  const ownPlace = () => middlewares.stack.findIndex(layer => layer.handle === viteOwnMiddleware)

  // Plugins get a server that never listens itself, and hears all that the private one does.
  /** @type {import('node:net').AddressInfo | null} */
  let address = null
  const httpServer = Object.assign(http.createServer(), { address: () => address })
  Object.defineProperty(httpServer, 'listening', { get: () => address !== null })
  const inner = http.createServer({ requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: 1 << 20 }, (request, response) => {
    const handover = admit(request)
    if (!handover) return
    httpServer.emit('request', request, response)
    const done = (/** @type {unknown} */ error) => finish(request, response, error).catch(() => response.destroy())
    middlewares.handle(request, response, done, handover.stage === 'last' ? ownPlace() + 1 : 0)
  })
  inner.on('upgrade', (request, socket, head) => admit(request) && (httpServer.emit('upgrade', request, socket, head) || socket.destroy()))
  await once(inner.listen(0, '127.0.0.1'), 'listening')

  /** Tells Go which requests to pass on. */
  function routes() {
    const routesOf = (/** @type {Layer[]} */ layers) => layers.filter(layer => layer.handle.length < 4).map(layer => layer.route.toLowerCase())
    return {
      port: /** @type {import('node:net').AddressInfo} */ (inner.address()).port,
      first: routesOf(middlewares.stack.slice(0, ownPlace())),
      last: routesOf(middlewares.stack.slice(ownPlace() + 1)),
      proxies: [...proxies.keys()],
    }
  }

  return {
    middlewares, httpServer, routes,

    addOwnLayer() {
      middlewares.use(viteOwnMiddleware)
      middlewares.onUse = () => void tell({ routes: routes() })
    },

    /** @param {import('node:net').AddressInfo} where */
    announce(where) {
      address = where
      httpServer.emit('listening')
    },
  }
}
