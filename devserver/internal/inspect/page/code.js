// Panes of text, in which spans can be lit. The server's offsets count bytes of UTF-8, and so do those of a pane.
import { element, fill } from '../../../../internal/web/ui/ui.js'

/** @typedef {{ start: number, end: number }} Span */

const encoder = new TextEncoder()

/** @param {string} text */
export const bytesIn = text => encoder.encode(text).length

/** @param {string} text @param {number} bytes */
const unitsIn = (text, bytes) => new TextDecoder('utf-8', { ignoreBOM: true }).decode(encoder.encode(text).subarray(0, bytes)).length

/** Scrolls a pane, and nothing around it, so that an element is in view. @param {HTMLElement} pane @param {HTMLElement} target */
export function reveal(pane, target) {
  const top = target.offsetTop - pane.scrollTop
  if (top < 0 || top > pane.clientHeight - 40) pane.scrollTop = target.offsetTop - pane.clientHeight / 3
}

export class CodePane {
  /** @type {(Span & { text: string, row: HTMLElement })[]} */
  #lines = []
  #view

  /** @param {HTMLElement} view @param {(offset: number) => void} pointedAt */
  constructor(view, pointedAt) {
    this.#view = view
    view.addEventListener('mousemove', ({ clientX, clientY }) => {
      const caret = document.caretPositionFromPoint(clientX, clientY)
      const line = this.#lines.find(({ row }) => row.contains(caret?.offsetNode ?? null))
      if (caret && line) pointedAt(line.start + bytesIn(line.text.slice(0, caret.offset)))
    })
  }

  /** @param {string} whole @param {string} [before] Lines that this text lacks are marked as changed. */
  show(whole, before) {
    const known = new Set(before?.split('\n'))
    let start = 0
    this.#lines = whole.split('\n').map((text, i) => {
      const row = element(before === undefined || known.has(text) ? 'div.line' : 'div.line.changed', {}, text)
      row.dataset.number = String(i + 1)
      const line = { start, end: start + bytesIn(text), text, row }
      start = line.end + 1
      return line
    })
    const { scrollTop } = this.#view
    fill(this.#view, this.#lines.map(({ row }) => row)).scrollTop = scrollTop
  }

  /** @param {number} offset */
  endOfLine(offset) {
    return this.#lines.find(({ end }) => end >= offset)?.end ?? offset
  }

  /** Returns the ranges for some spans, which are in order. @param {Span[]} spans @param {boolean} scrolls To the first. */
  rangesOf(spans, scrolls) {
    const ranges = []
    let first = 0
    for (const span of spans) {
      while (this.#lines[first]?.end <= span.start) first++
      for (let i = first; this.#lines[i]?.start < span.end; i++) {
        const { start, text, row } = this.#lines[i]
        if (!row.firstChild) continue
        const range = new Range()
        range.setStart(row.firstChild, unitsIn(text, Math.max(0, span.start - start)))
        range.setEnd(row.firstChild, unitsIn(text, span.end - start))
        if (ranges.push(range) === 1 && scrolls) reveal(this.#view, row)
      }
    }
    return ranges
  }
}
