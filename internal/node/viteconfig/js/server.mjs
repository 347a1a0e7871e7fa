// Turns the config's server options into the Server of server.go. Each is applied, has no effect, or is refused by name.
import fs from 'node:fs'
import path from 'node:path'
import { keep } from '../../js/handles.mjs'
import { checkSection, refuse, refuseOthers } from './allowed.mjs'
import { filterOf, isRecord, keepFunction, listOf, patternOf } from './values.mjs'

/** @typedef {import('./config.mjs').Report} Report */

/**
 * The allow list, by section. What has no effect only tunes Vite's own way of working.
 * @type {Record<string, { applied: string, noEffect: string, refused?: string }>}
 */
const sections = {
  server: {
    applied: 'host port strictPort open https allowedHosts headers proxy cors origin hmr ws watch fs',
    noEffect: 'warmup preTransformRequests sourcemapIgnoreList forwardConsole perEnvironmentStartEndDuringDev perEnvironmentWatchChangeDuringDev',
    refused: 'middlewareMode hotUpdateEnvironments',
  },
  hmr: { applied: 'overlay protocol host clientPort path', noEffect: 'port timeout', refused: 'server' },
  watch: {
    applied: 'usePolling interval ignored',
    noEffect: 'binaryInterval awaitWriteFinish atomic ignoreInitial ignorePermissionErrors followSymlinks disableGlobbing useFsEvents persistent alwaysStat depth',
    refused: 'cwd',
  },
  fs: { applied: 'allow deny', noEffect: 'strict' },
  cors: { applied: 'origin methods allowedHeaders exposedHeaders credentials maxAge', noEffect: 'optionsSuccessStatus', refused: 'preflightContinue' },
  proxy: {
    applied: `target changeOrigin secure headers rewrite bypass configure xfwd auth ignorePath prependPath rewriteWsOrigin followRedirects
      cookieDomainRewrite cookiePathRewrite selfHandleResponse autoRewrite hostRewrite protocolRewrite proxyTimeout`,
    noEffect: 'ws timeout preserveHeaderKeyCase',
    refused: 'agent ssl ca forward toProxy localAddress buffer method fetch fetchOptions',
  },
}

/** @param {any} config With Vite's defaults. @param {any} given Its server options, without them. @param {Report} report */
export function serverOf({ server, appType, root }, given, report) {
  const { host, allowedHosts, proxy, watch, open } = server
  checkSection(report, 'server', server, sections.server)
  for (const name of ['watch', 'fs', 'cors', 'hmr']) checkSection(report, `server.${name}`, server[name], sections[name])
  checkSection(report, 'server.ws', server.ws, sections.hmr)
  const hmr = hmrOf(server)
  return {
    host: host === true ? '0.0.0.0' : host || '',
    port: Number(given?.port) || 0,
    strictPort: Boolean(server.strictPort),
    open: open === true ? '/' : open || '',
    ...certificateOf(server.https, report),
    allowedHosts: allowedHosts === true ? ['*'] : [...allowedHosts, hmr.host, URL.parse(server.origin)?.hostname].filter(Boolean),
    headers: textsOf(server.headers),
    proxy: Object.entries(proxy ?? {}).flatMap(([prefix, value]) => proxyOf(prefix, value, report)),
    cors: corsOf(server.cors),
    hmr,
    origin: server.origin?.replace(/\/$/, ''),
    appType,
    allow: listOf(given?.fs?.allow).map(folder => path.resolve(root, folder)),
    deny: listOf(server.fs.deny).length ? filterOf(server.fs.deny.map((/** @type {string} */ glob) => (glob.includes('/') ? glob : `**/${glob}`)), root) : null,
    ...watchOf(watch, root),
  }
}

/** @param {any} values */
const textsOf = values => Object.fromEntries(Object.entries(values ?? {}).map(([name, value]) => [name, String(value)]))

/** @param {any} server */
function hmrOf({ hmr, ws }) {
  const { overlay, protocol, host, clientPort, path: socketPath } = { ...hmr, ...ws }
  return { off: hmr === false || ws === false, noOverlay: overlay === false, protocol, host, port: Number(clientPort) || 0, path: socketPath }
}

/** @param {any} https @param {Report} report */
function certificateOf(https, report) {
  if (!https) return {}
  /** Each is the text itself, or the name of a file. @param {unknown} given */
  const read = given => listOf(given).map(part => (String(part).includes('-----BEGIN') ? String(part) : fs.readFileSync(part, 'utf8'))).join('\n')
  refuseOthers(report, 'server.https', https, 'key cert ca allowHTTP1 maxSessionMemory peerMaxConcurrentStreams')
  refuse(report, { 'server.https without a key and a cert': !https.key || !https.cert })
  return { certificate: read(https.cert), key: read(https.key) }
}

/** @param {any} watch @param {string} root */
function watchOf(watch, root) {
  if (watch === null) return { ignored: filterOf('**', root) }
  const { CHOKIDAR_USEPOLLING: usePolling = watch.usePolling, CHOKIDAR_INTERVAL: interval = watch.interval } = process.env
  const ignored = listOf(watch.ignored).flat()
  const functions = ignored.filter(item => typeof item === 'function')
  // What names a folder stands for all in it. node_modules is watched only for packages that come and go, so "!" has nothing to undo.
  const patterns = ignored
    .filter(item => typeof item !== 'function' && item[0] !== '!')
    .flatMap(item => (typeof item === 'string' ? [item, `${item}/**`] : [item]))
  return {
    pollMilliseconds: usePolling && !['false', '0'].includes(usePolling) ? Math.ceil(Number(interval)) || 100 : 0,
    ignored: patterns.length ? filterOf(patterns, root) : null,
    ignores: functions.length ? keep((/** @type {string} */ file) => functions.some(ignores => ignores(file, fs.statSync(file, { throwIfNoEntry: false })))) : 0,
  }
}

/** @param {any} cors */
function corsOf(cors) {
  if (cors === undefined) return null
  const { origin = '*', methods, allowedHeaders, exposedHeaders, maxAge, credentials } = isRecord(cors) ? cors : /** @type {any} */ ({ origin: cors && '*' })
  /** @param {any} rule @param {string} asking @returns {Promise<string>} */
  async function allow(rule, asking) {
    if (typeof rule === 'function') {
      const { promise, resolve } = Promise.withResolvers()
      rule(asking, (/** @type {unknown} */ error, /** @type {unknown} */ answer) => resolve(!error && answer))
      return allow(await promise, asking)
    }
    if (rule === '*') return rule
    const matches = (/** @type {any} */ item) => (item instanceof RegExp ? asking.search(item) >= 0 : item === true || item === asking)
    return [rule].flat(Infinity).some(matches) ? asking : ''
  }
  const lists = Object.entries({ methods, allowedHeaders, exposedHeaders, maxAge }).map(([name, value]) => [name, listOf(value).join()])
  return { origin: keep((/** @type {string} */ asking) => allow(origin, asking)), credentials: credentials === true, ...Object.fromEntries(lists) }
}

/** @param {any} target */
function urlOf(target) {
  if (!isRecord(target)) return String(target ?? '')
  return `${(target.protocol ?? 'http').replace(':', '')}://${target.hostname ?? target.host}${target.port ? `:${target.port}` : ''}`
}

/** @param {string} prefix @param {any} value @param {Report} report */
function proxyOf(prefix, value, report) {
  const options = typeof value === 'string' ? { target: value, changeOrigin: true } : value
  if (!options?.target && !options?.bypass) return []
  checkSection(report, `server.proxy["${prefix}"]`, options, sections.proxy)
  /** @param {unknown} rewrite */
  const replacements = rewrite => (typeof rewrite === 'string' ? { '*': rewrite } : isRecord(rewrite) ? textsOf(rewrite) : null)
  return {
    path: prefix,
    pattern: prefix.startsWith('^') ? patternOf(new RegExp(prefix)) : null,
    target: urlOf(options.target),
    changeOrigin: Boolean(options.changeOrigin),
    insecure: options.secure === false,
    headers: textsOf({ ...(options.auth && { authorization: `Basic ${Buffer.from(options.auth).toString('base64')}` }), ...options.headers }),
    rewrite: keepFunction(options.rewrite),
    forwarded: Boolean(options.xfwd),
    followRedirects: Boolean(options.followRedirects),
    ignorePath: Boolean(options.ignorePath),
    noTargetPath: options.prependPath === false,
    rewriteWSOrigin: Boolean(options.rewriteWsOrigin),
    cookieDomains: replacements(options.cookieDomainRewrite),
    cookiePaths: replacements(options.cookiePathRewrite),
    redirectHost: options.hostRewrite || '',
    redirectProtocol: options.protocolRewrite || '',
    redirectToSelf: Boolean(options.autoRewrite),
    timeoutMilliseconds: Math.ceil(Number(options.proxyTimeout)) || 0,
  }
}
