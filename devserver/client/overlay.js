// The errors of a build, over the page. All of their text is set as text.

/** @import { Problem } from './protocol' */

const css = `
  dialog { box-sizing: border-box; width: min(60rem, 92vw); max-height: 88vh; margin: 6vh auto auto; padding: 0; outline: 0;
    border: 0; border-top: 4px solid #f4586b; border-radius: 8px; background: #1b1d23; color: #e6e8ee; direction: ltr;
    box-shadow: 0 16px 48px #0008; font: 14px/1.55 ui-monospace, Menlo, Consolas, monospace; text-align: left }
  dialog::backdrop { background: #0d0e12b3 }
  section, footer { padding: 18px 24px }
  section { border-bottom: 1px solid #30333d }
  h2, p, pre { margin: 0; font: inherit; white-space: pre-wrap; overflow-wrap: anywhere }
  h2 { color: #ff8f9c; font-size: 16px; font-weight: 600 }
  .place { margin-top: 6px; color: #7cc7f5 }
  .notes, footer, .number { color: #9ba1b0 }
  pre, .notes { margin-top: 12px }
  pre { padding: 12px 14px; border-radius: 6px; background: #111318; tab-size: 2 }
  mark { background: #f4586b33; color: inherit; text-decoration: underline wavy #f4586b; text-underline-offset: 4px }
  footer { padding-block: 12px; font-size: 12px }`

// How much of a long line is shown on each side of the error.
const margin = 160

/** @type {HTMLElement | undefined} */
let host

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
function element(tag, className, ...children) {
  const made = document.createElement(tag)
  if (className) made.className = className
  made.append(...children)
  return made
}

/** @param {Problem} problem */
function frame({ line, before, marked, after }) {
  // An error without a length marks the next character.
  const [next = ' '] = after
  const rest = marked ? after : after.slice(next.length)
  const mark = element('mark', '', marked.slice(0, 4 * margin) || next)
  return element('pre', '', element('span', 'number', `${line} │ `), before.slice(-margin), mark, rest.slice(0, margin))
}

/** @param {Problem} problem */
function section(problem) {
  const { text, notes, file, line, column, before, marked, after } = problem
  const made = element('section', '', element('h2', '', text))
  if (file) made.append(element('p', 'place', line ? `${file}:${line}:${column}` : file))
  if (before || marked || after) made.append(frame(problem))
  if (notes) made.append(element('p', 'notes', notes.trim()))
  return made
}

/** Replaces the overlay, or with no problems removes it. @param {Problem[]} problems */
export function showProblems(problems) {
  host?.remove()
  if (!problems.length) return
  const dialog = document.createElement('dialog')
  dialog.setAttribute('aria-label', 'Build errors')
  dialog.append(...problems.map(section), element('footer', '', 'This closes when the build works again. Press Esc to see the page.'))
  const styles = new CSSStyleSheet()
  styles.replaceSync(css)
  host = document.createElement('esvue-overlay')
  const shadow = host.attachShadow({ mode: 'open' })
  shadow.adoptedStyleSheets = [styles]
  shadow.append(dialog)
  document.documentElement.append(host)
  dialog.showModal()
}
