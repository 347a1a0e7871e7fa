// Helpers for the loosely typed values of a config.
import path from 'node:path'
import { keep } from '../../js/handles.mjs'

/** @param {any} value @returns {any[]} */
export const listOf = value => (value == null ? [] : Array.isArray(value) ? value : [value])

/** @param {string} text */
export const words = text => text.split(/\s+/)

/** @param {unknown} value @returns {value is Record<string, any>} */
export const isRecord = value => Object.prototype.toString.call(value) === '[object Object]'

/** @param {string} file */
export const normalizePath = file => path.posix.normalize(file.split(path.sep).join('/'))

const environmentAtStart = { ...process.env }

/** Lists, as "A=b", the variables that the config has set in this process. */
export const addedEnv = () => Object.entries(process.env).filter(([name, value]) => environmentAtStart[name] !== value).map(entry => entry.join('='))

/** @param {unknown} value */
export const keepFunction = value => (typeof value === 'function' ? keep(value) : 0)

/** Reports whether JSON holds all of a value. @param {any} value @returns {boolean} */
export function isPlain(value) {
  if (Object(value) !== value) return true
  return (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype) && Object.values(value).every(isPlain)
}

/** @param {any} alias @returns {{ find: string | RegExp, replacement: any, customResolver?: unknown }[]} */
export const aliasesOf = alias => (Array.isArray(alias) ? alias : Object.entries(alias ?? {}).map(([find, replacement]) => ({ find, replacement })))

/** Lays one config over another: objects merge, lists join, and later aliases come first. @param {any} under @param {any} over */
export function merge(under, over) {
  const merged = { ...under }
  for (const [key, value] of Object.entries(over ?? {})) {
    const old = merged[key]
    if (value == null) continue
    if (old == null) merged[key] = value
    else if (key === 'alias') merged[key] = isRecord(old) && isRecord(value) ? { ...old, ...value } : [...aliasesOf(value), ...aliasesOf(old)]
    else if (key === 'assetsInclude' || Array.isArray(old) || Array.isArray(value)) merged[key] = [...listOf(old), ...listOf(value)]
    else merged[key] = isRecord(old) && isRecord(value) ? merge(old, value) : value
  }
  return merged
}

/** Describes a regular expression for Go's Pattern. @param {RegExp} expression */
export const patternOf = expression => ({
  source: expression.source,
  flags: expression.flags,
  test: keep((/** @type {string} */ text) => text.search(expression) >= 0),
})

/**
 * Describes a filter for Go's Filter.
 * @param {any} filter Patterns to include, or `{ include, exclude }`.
 * @param {string} [root] Where globs start. Without it, a string is text to look for.
 */
export function filterOf(filter, root) {
  if (filter == null) return null
  /** @param {string | RegExp} pattern */
  function describe(pattern) {
    if (typeof pattern !== 'string') return patternOf(pattern)
    if (root === undefined) return { text: pattern }
    // Of the extended globs, only a choice such as (a|b) is common.
    const glob = normalizePath(pattern).replace(/@?\(([^()]*\|[^()]*)\)/g, (_, choices) => `{${choices.replaceAll('|', ',')}}`)
    if (glob.startsWith('**') || path.isAbsolute(glob)) return { glob }
    return { glob: path.posix.join(normalizePath(root).replace(/[*?[\]{}]/g, '\\$&'), glob) }
  }
  const { include, exclude } = isRecord(filter) ? filter : { include: filter, exclude: null }
  return { include: listOf(include).map(describe), exclude: listOf(exclude).map(describe) }
}

/** Tests code against a hook's filter, in which a string is text to look for. @param {any} filter @param {string} code */
export function passes(filter, code) {
  if (filter == null) return true
  const { include, exclude } = isRecord(filter) ? filter : { include: filter, exclude: null }
  /** @param {string | RegExp} pattern */
  const matches = pattern => (typeof pattern === 'string' ? code.includes(pattern) : code.search(pattern) >= 0)
  return !listOf(exclude).some(matches) && (listOf(include).length === 0 || listOf(include).some(matches))
}
