// Turns the config's server options into the Server of settings.go.
import { isRecord, keepFunction, words } from './values.mjs'

/** @typedef {import('./config.mjs').Report} Report */

/** @param {any} server @param {any} given @param {Report} report */
export function serverOf({ host, allowedHosts, headers, proxy = {}, https }, given, report) {
  /** @param {any} values */
  const texts = values => Object.fromEntries(Object.entries(values ?? {}).map(([name, value]) => [name, String(value)]))
  /** @param {any} target */
  const urlOf = target =>
    isRecord(target) ? `${(target.protocol ?? 'http').replace(':', '')}://${target.hostname ?? target.host}${target.port ? `:${target.port}` : ''}` : String(target)
  /** @param {[string, any]} entry */
  function proxyOf([prefix, value]) {
    const { target, changeOrigin, secure, headers, rewrite, ...others } = typeof value === 'string' ? /** @type {any} */ ({ target: value, changeOrigin: true }) : value
    const unused = Object.keys(others).filter(name => !words('ws logLevel timeout proxyTimeout').includes(name))
    if (unused.length) report.warnings.push(`server.proxy["${prefix}"] goes without ${unused.join(', ')}`)
    return { path: prefix, target: urlOf(target), changeOrigin: Boolean(changeOrigin), insecure: secure === false, headers: texts(headers), rewrite: keepFunction(rewrite) }
  }
  if (https) report.warnings.push('server.https is not applied: the server speaks HTTP')
  return {
    host: host === true ? '0.0.0.0' : host || '',
    port: Number(given?.port) || 0,
    allowedHosts: allowedHosts === true ? ['*'] : allowedHosts,
    headers: texts(headers),
    proxy: Object.entries(proxy).filter(([, value]) => value?.target ?? typeof value === 'string').map(proxyOf),
  }
}
