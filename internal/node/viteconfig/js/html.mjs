// Adds the tags that transformIndexHtml hooks return to a page.
import { session } from './context.mjs'

/** @typedef {{ tag: string, attrs?: Record<string, unknown>, children?: string | Tag[], injectTo?: string }} Tag */

const after = (/** @type {RegExp} */ pattern) => ({ pattern, after: true })
const before = (/** @type {RegExp} */ pattern) => ({ pattern, after: false })
const top = [after(/<html\b[^>]*>/i), after(/<!doctype[^>]*>/i), before(/^/)]

/** Where tags may go, best first: a page need not have all of its usual elements. */
const places = {
  'head-prepend': [after(/<head\b[^>]*>/i), ...top],
  head: [before(/<\/head>/i), before(/<body\b/i), ...top],
  'body-prepend': [after(/<body\b[^>]*>/i), after(/<\/head>/i), ...top],
  body: [before(/<\/body>/i), before(/<\/html>/i), before(/$/)],
}

/** @param {string} page @param {Tag[]} tags */
export function withTags(page, tags) {
  for (const [name, choices] of Object.entries(places)) {
    const text = tags.filter(tag => (tag.injectTo ?? 'head-prepend') === name).map(print).join('\n')
    const place = text && choices.find(({ pattern }) => pattern.test(page))
    if (place) page = page.replace(place.pattern, found => (place.after ? `${found}\n${text}` : `${text}\n${found}`))
  }
  return page
}

/** @param {Tag} tag @returns {string} */
function print({ tag, attrs = {}, children = '' }) {
  const nonce = /^(script|style|link)$/.test(tag) && session.config.html.cspNonce
  const attributes = Object.entries({ ...attrs, nonce: attrs.nonce ?? nonce })
    .filter(([, value]) => value !== false && value != null)
    .map(([name, value]) => (value === true ? ` ${name}` : ` ${name}="${String(value).replace(/[&"<>]/g, c => `&#${c.charCodeAt(0)};`)}"`))
  const start = `<${tag}${attributes.join('')}>`
  if (/^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/.test(tag)) return start
  return `${start}${typeof children === 'string' ? children : children.map(print).join('\n')}</${tag}>`
}
