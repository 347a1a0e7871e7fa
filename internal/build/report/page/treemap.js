// Draws a branch as nested rectangles. Only what is large enough to see gets an element, however many modules there are.
import { element, fill } from '../../../web/ui/ui.js'
import { formatSize, largestFirst } from './tree.js'

/**
 * @typedef {import('./tree.js').Branch} Branch
 * @typedef {{ x: number, y: number, width: number, height: number }} Box
 */

const [titleHeight, padding, smallestArea] = [19, 3, 120]

/**
 * Divides a box among weights, largest first, in rows whose cells are as square as can be.
 * @param {number[]} weights @param {Box} box @returns {Generator<Box>}
 */
function* squarify(weights, { x, y, width, height }) {
  const scale = (width * height) / weights.reduce((sum, weight) => sum + weight, 0)
  for (let start = 0, end = 0; start < weights.length; start = end) {
    const side = Math.min(width, height)
    let [area, worst] = [0, Infinity]
    for (; end < weights.length; end++) {
      const thickness = (area + weights[end] * scale) / side
      const ratio = Math.max((weights[start] * scale) / thickness ** 2, thickness ** 2 / (weights[end] * scale))
      if (ratio > worst) break
      area += weights[end] * scale
      worst = ratio
    }
    const [thickness, isColumn] = [area / side, width >= height]
    let along = 0
    for (const weight of weights.slice(start, end)) {
      const length = (weight * scale) / thickness
      yield isColumn ? { x, y: y + along, width: thickness, height: length } : { x: x + along, y, width: length, height: thickness }
      along += length
    }
    if (isColumn) [x, width] = [x + thickness, width - thickness]
    else [y, height] = [y + thickness, height - thickness]
  }
}

/**
 * @param {HTMLElement} area @param {Branch} top @param {import('./tree.js').Measure} measure
 * @param {Branch | null} selected @param {(branch: Branch) => void} open
 */
export function drawTreemap(area, top, measure, selected, open) {
  /** @type {HTMLElement[]} */
  const cells = []

  /** @param {Branch} branch @param {string} name @param {number} bytes @param {Box} box @param {number} depth @param {number} hue */
  function addCell(branch, name, bytes, { x, y, width, height }, depth, hue) {
    const size = formatSize(bytes)
    const label = width > 36 && height >= titleHeight ? [element('b', {}, name.replace(/^assets\//, '')), ` ${size}`] : []
    const cell = element('div.cell', { title: `${name}\n${size}`, onclick: () => open(branch) }, label)
    cell.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px;--depth:${depth};--hue:${hue}`
    cell.classList.toggle('selected', branch === selected)
    cells.push(cell)
  }

  /** @param {Branch} parent @param {Box} box @param {number} depth @param {number} hue */
  function addChildren(parent, box, depth, hue) {
    const least = (smallestArea * parent[measure]) / (box.width * box.height)
    const shown = largestFirst(parent.children.values(), measure).filter((child, i) => child[measure] >= least && i < 1500)
    const weights = shown.map(child => child[measure])
    const rest = weights.reduce((left, weight) => left - weight, parent[measure])
    for (const [i, inner] of [...squarify(rest > 0 ? [...weights, rest] : weights, box)].entries()) {
      const child = shown[i]
      const ownHue = depth ? hue : (165 + i * 67) % 360
      if (!child) return addCell(parent, `${parent.children.size - shown.length} smaller`, rest, inner, depth, ownHue)
      addCell(child, child.name, child[measure], inner, depth, ownHue)
      const { x, y, width, height } = inner
      if (child.children.size && depth < 3 && width > 60 && height > 2.5 * titleHeight) {
        addChildren(child, { x: x + padding, y: y + titleHeight, width: width - 2 * padding, height: height - titleHeight - padding }, depth + 1, ownHue)
      }
    }
  }

  if (top[measure] > 0) addChildren(top, { x: padding, y: padding, width: area.clientWidth - 2 * padding, height: area.clientHeight - 2 * padding }, 0, 0)
  fill(area, cells)
}
