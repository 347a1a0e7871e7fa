// Helpers for the report and the inspector. Text enters a page only through `element`, and so stays text.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Makes an element.
 * @param {string} tag With classes after dots, as in "span.size".
 * @param {Record<string, unknown>} properties @param {(Child | Child[])[]} children
 */
export function element(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split('.')
  const made = Object.assign(document.createElement(name), properties)
  if (classes.length) made.classList.add(...classes)
  return fill(made, ...children)
}

/** Replaces an element's children. @param {HTMLElement} parent @param {(Child | Child[])[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren()
  for (const child of children.flat()) if (child) parent.append(child)
  return parent
}

/** Finds one of the page's own elements. @param {string} id */
export const byId = id => /** @type {HTMLInputElement} */ (document.getElementById(id))

/** What the page was made with. @returns {any} */
export const pageData = () => JSON.parse(byId('data').textContent ?? '')

/** @param {number} n @param {string} noun */
export const count = (n, noun) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`

/** Returns a test for texts that hold each word of a query, in any case. @param {string} query */
export function matcherOf(query) {
  const words = query.toLowerCase().split(/\s+/)
  return (/** @type {string} */ text) => words.every(word => text.toLowerCase().includes(word))
}

/**
 * Makes a list of buttons one stop for the Tab key, with the arrow keys, Home and End moving within it. Its buttons
 * have a tabIndex of -1, but for one. "/" leads to its search field, and the down arrow from there into the list.
 * @param {HTMLElement} list @param {HTMLElement} [search]
 */
export function useArrowKeys(list, search) {
  list.addEventListener('keydown', event => {
    const buttons = [...list.querySelectorAll('button')]
    const at = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target))
    const next = buttons[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: buttons.length - 1 }[event.key] ?? -1]
    if (!next) return
    event.preventDefault()
    next.focus()
  })
  list.addEventListener('focusin', ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return
    list.querySelector('button[tabindex="0"]')?.setAttribute('tabindex', '-1')
    target.tabIndex = 0
  })
  if (!search) return
  search.addEventListener('keydown', event => {
    if (event.key !== 'ArrowDown' && event.key !== 'Enter') return
    event.preventDefault()
    const first = list.querySelector('button')
    first?.focus()
    if (event.key === 'Enter') first?.click()
  })
  document.addEventListener('keydown', event => {
    if (event.key !== '/' || event.target === search || event.ctrlKey || event.metaKey) return
    event.preventDefault()
    search.focus()
  })
}
