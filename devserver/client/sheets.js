// The page's style elements, kept in the order that a production build gives its CSS.

/** @import { SheetOrder } from './protocol' */

/**
 * @typedef {object} Sheet
 * @property {string} id
 * @property {HTMLStyleElement} element
 * @property {number} wave which lazy import brought it: later ones win, as their CSS files would
 */

/** @type {Map<string, Sheet>} */
const byId = new Map()
/** In document order. @type {Sheet[]} */
const sheets = []
/** @type {Map<string, { rank: number, eager: boolean }>} */
const places = new Map()
// Where a build links its CSS: ahead of all that scripts add to the head.
const eagerEnd = document.head.appendChild(document.createComment(''))
let wave = 1
let waveEnding = false
let reordered = false

/** @param {Sheet} sheet */
const waveOf = sheet => (places.get(sheet.id)?.eager ? 0 : sheet.wave)
/** @param {Sheet} sheet */
const rankOf = sheet => places.get(sheet.id)?.rank ?? places.size
/** @param {Sheet} a @param {Sheet} b */
const compare = (a, b) => waveOf(a) - waveOf(b) || rankOf(a) - rankOf(b)

/** Adds the order of one more entry. @param {SheetOrder} order */
export function addOrder({ sheets: ids, eager }) {
  const first = places.size
  ids.forEach((id, i) => places.get(id)?.eager || places.set(id, { rank: first + i, eager: i < eager }))
}

/** @param {SheetOrder} order */
export function setOrder(order) {
  places.clear()
  addOrder(order)
  // The update that brings a new order may bring sheets that belong among the loaded ones.
  reordered = true
  setTimeout(() => (reordered = false))
  if (sheets.some((sheet, i) => i > 0 && compare(sheets[i - 1], sheet) > 0)) sheets.splice(0).sort(compare).forEach(insert)
}

/** @param {Sheet} sheet */
function insert(sheet) {
  let at = sheets.length
  while (at > 0 && compare(sheets[at - 1], sheet) > 0) at--
  const next = sheets[at]
  if (next && (waveOf(sheet) > 0 || waveOf(next) === 0)) next.element.before(sheet.element)
  else if (waveOf(sheet) === 0 && eagerEnd.isConnected) eagerEnd.before(sheet.element)
  else document.head.append(sheet.element)
  sheets.splice(at, 0, sheet)
}

/** The wave of the loaded sheet that is nearest in rank. @param {Sheet} sheet */
function waveBeside(sheet) {
  const distance = (/** @type {Sheet} */ other) => Math.abs(rankOf(other) - rankOf(sheet) - 0.25)
  return sheets.filter(waveOf).sort((a, b) => distance(a) - distance(b))[0]?.wave ?? wave
}

/** Adds a sheet, or replaces its rules. @param {string} id @param {string} css */
export function setSheet(id, css) {
  const known = byId.get(id)
  const element = known?.element ?? document.createElement('style')
  element.textContent = css
  if (known) return
  element.dataset.esvue = id
  element.nonce = /** @type {HTMLElement | null} */ (document.querySelector('meta[property=csp-nonce]'))?.nonce ?? ''
  const sheet = { id, element, wave }
  if (reordered) sheet.wave = waveBeside(sheet)
  byId.set(id, sheet)
  insert(sheet)
  if (waveEnding) return
  waveEnding = true
  setTimeout(() => {
    waveEnding = false
    wave++
  })
}

/** @param {string} id of any module */
export function removeSheet(id) {
  const sheet = byId.get(id)
  if (!sheet) return
  sheet.element.remove()
  byId.delete(id)
  sheets.splice(sheets.indexOf(sheet), 1)
}

/** Fetches linked sheets again. Each old one stays until its successor has loaded. @param {string[]} paths @param {string} origin */
export async function refreshLinks(paths, origin) {
  const links = /** @type {HTMLLinkElement[]} */ ([...document.querySelectorAll('link[rel~=stylesheet][href]')])
  const swaps = links.map(async link => {
    const url = new URL(link.href)
    if (url.origin !== origin || !paths.includes(decodeURI(url.pathname))) return
    url.searchParams.set('t', String(Date.now()))
    const next = Object.assign(/** @type {HTMLLinkElement} */ (link.cloneNode()), { href: url.href })
    link.after(next)
    await new Promise(resolve => (next.onload = next.onerror = resolve))
    link.remove()
  })
  await Promise.all(swaps)
}
