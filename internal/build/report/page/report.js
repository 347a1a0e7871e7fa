// The report's page.
import { byId, count, element, fill, matcherOf, pageData, useArrowKeys } from '../../../web/ui/ui.js'
import { buildTree, formatSize, largestFirst, leavesOf, moduleName } from './tree.js'
import { drawTreemap } from './treemap.js'

/** @typedef {import('./tree.js').Branch} Branch */

/** @type {import('./tree.js').Report} */
const report = pageData()
const longestList = 300

/** @type {import('./tree.js').Measure} */
let measure = 'size'
/** @type {Branch} */
let opened
/** @type {Branch | null} */
let selected = null

/** @param {{ size: number, gzip: number }[]} items */
const totalOf = items => ({ size: items.reduce((sum, item) => sum + item.size, 0), gzip: items.reduce((sum, item) => sum + item.gzip, 0) })

/** @param {{ size: number, gzip: number }} item */
const bothSizes = ({ size, gzip }) => `${formatSize(size)}, gzip ${formatSize(gzip)}`

/** @param {string} tag @param {string} name @param {string} size @param {Record<string, unknown>} [properties] */
const row = (tag, name, size, properties) => element(`${tag}.row`, properties, element('span.name', { title: name }, name), element('span.size', {}, size))

/** @param {string} text */
const note = text => element('div.row.muted', {}, text)

/** Builds the tree anew, for the search and the choices beside it. */
function refresh() {
  const page = report.pages[Number(byId('scope').value)]
  const files = page?.files.map(i => report.files[i]) ?? report.files
  opened = buildTree(report, files, byId('grouping').value === 'file', matcherOf(byId('search').value))
  selected = null
  showExplorer()
}

/** Goes into a branch, or selects a leaf. @param {Branch} branch */
function open(branch) {
  const hadFocus = byId('contents').contains(document.activeElement) || byId('path').contains(document.activeElement)
  const left = opened
  if (branch.children.size || !branch.parent) [opened, selected] = [branch, null]
  else selected = branch
  showExplorer(selected ?? left)
  if (hadFocus) /** @type {HTMLElement | null} */ (byId('contents').querySelector('[tabindex="0"]'))?.focus()
}

/** @param {Branch} [current] The row for the keyboard to start at. */
function showExplorer(current) {
  const path = []
  for (let up = /** @type {Branch | null} */ (opened); up; up = up.parent) {
    const branch = up
    path.unshift(branch.parent && ' › ', element('button', { onclick: () => open(branch) }, branch.name))
  }
  fill(byId('path'), path, element('span.size', {}, ` ${bothSizes(opened)}`))
  showTreemap()
  showContents(current)
  showWhy()
}

const showTreemap = () => drawTreemap(byId('treemap'), opened, measure, selected, open)

/** Lists what the open branch holds or, in a search, all that was found in it. @param {Branch} [current] */
function showContents(current) {
  const searching = byId('search').value.trim() !== ''
  const all = largestFirst(searching && opened.children.size ? leavesOf(opened) : opened.children.values(), measure)
  const shown = all.slice(0, longestList)
  const start = Math.max(0, shown.indexOf(/** @type {Branch} */ (current)))
  const rows = shown.map((branch, i) => {
    const name = searching && branch.module >= 0 ? moduleName(report, branch.module) : branch.name
    const properties = { onclick: () => open(branch), tabIndex: i === start ? 0 : -1, ariaCurrent: String(branch === selected) }
    return row('button', branch.children.size ? `${name} ›` : name, formatSize(branch[measure]), properties)
  })
  const more = all.length - shown.length
  fill(byId('contents'), rows, more > 0 && note(`and ${more.toLocaleString('en')} smaller; search to find one`), !all.length && note('Nothing matches.'))
}

function showWhy() {
  if (!selected) return fill(byId('why'), element('span.muted', {}, 'Choose a module to see which imports bring it in. Escape goes up a level.'))
  const { module, files = [] } = selected
  const chain = []
  for (let step = report.steps[report.modules[module]?.step]; step; step = report.steps[step.importer]) {
    chain.push(element('li', {}, step.dynamic && element('span.badge', {}, 'import()'), moduleName(report, step.module)))
  }
  fill(
    byId('why'),
    element('h2', {}, module < 0 ? selected.name : moduleName(report, module)),
    element('p.muted', {}, `${bothSizes(selected)}, in ${[...files].map(file => file.name).join(', ')}`),
    chain.length > 0 && element('ol', { ariaLabel: 'Imports, from the entry' }, chain.reverse()),
  )
}

/** @param {string} query @param {number} page @param {string} grouping */
function explore(query, page, grouping) {
  byId('search').value = query
  byId('scope').value = String(page)
  byId('grouping').value = grouping
  refresh()
  byId('search').focus()
}

function showPages() {
  const rows = report.pages.flatMap((page, i) => {
    const files = page.files.map(index => report.files[index]).sort((a, b) => b.size - a.size)
    return [
      row('button.lead', page.name, bothSizes(totalOf(files)), { onclick: () => explore('', i, 'file') }),
      ...files.map(file => row('div.indented', file.name, bothSizes(file))),
    ]
  })
  fill(byId('pages'), rows.length ? rows : note('This build has no pages or entries.'))
}

function showDuplicates() {
  const copies = report.packages.map(found => ({ ...found, size: 0 }))
  for (const [module, size] of report.files.flatMap(file => file.parts)) {
    const copy = copies[report.modules[module]?.package]
    if (copy) copy.size += size
  }
  /** @type {Map<string, typeof copies>} */
  const byName = new Map()
  for (const copy of copies.filter(({ size }) => size > 0).sort((a, b) => b.size - a.size)) {
    byName.set(copy.name, [...(byName.get(copy.name) ?? []), copy])
  }
  const rows = [...byName].filter(([, same]) => same.length > 1).flatMap(([name, same]) => [
    row('div.lead', name, `${same.length} copies`),
    ...same.map(({ version, folder, size }) => row('button.indented', `${version} in ${folder}`, formatSize(size), { onclick: () => explore(folder, -1, 'package') })),
  ])
  fill(byId('duplicates'), rows.length ? rows : note('None: each package is included once.'))
}

function showTimings() {
  const format = (/** @type {number} */ nanoseconds) => `${Math.round(nanoseconds / 1e6).toLocaleString('en')} ms`
  const whole = report.timings.reduce((sum, { Kind, Wall }) => sum + (Kind === 'phase' ? Wall : 0), 1)
  const rows = Object.entries({ phase: 'Phases', plugin: 'Plugins', preprocessor: 'Preprocessors' }).flatMap(([kind, title]) => {
    const timings = report.timings.filter(({ Kind }) => Kind === kind)
    if (kind !== 'phase') timings.sort((a, b) => b.CPU - a.CPU || b.Wall - a.Wall)
    const lines = timings.map(({ Name, Calls, Wall, CPU }) => {
      const line = row('div.bar', Name, `${format(Wall)}, CPU ${format(CPU)}`, { title: count(Calls, 'call') })
      line.style.setProperty('--share', String(Math.min(1, (kind === 'phase' ? Wall : CPU || Wall) / whole)))
      return line
    })
    return lines.length ? [row('div.lead', title, ''), ...lines] : []
  })
  fill(byId('timings'), rows)
}

const included = new Set(report.files.flatMap(file => file.parts.map(([module]) => module)).filter(module => module >= 0))
fill(byId('project'), report.project)
fill(byId('totals'), `${count(report.files.length, 'file')}, ${count(included.size, 'module')}: ${bothSizes(totalOf(report.files))}`)
fill(byId('scope'), element('option', { value: -1 }, 'All files'), report.pages.map(({ name }, i) => element('option', { value: i }, `First load of ${name}`)))
for (const id of ['search', 'scope', 'grouping']) byId(id).addEventListener('input', refresh)
byId('measure').addEventListener('change', ({ target }) => {
  measure = /** @type {any} */ (target).value
  showExplorer()
})
document.addEventListener('keydown', ({ key, target }) => {
  if (key === 'Escape' && target !== byId('search') && opened.parent) open(opened.parent)
})
useArrowKeys(byId('contents'), byId('search'))
refresh()
addEventListener('resize', showTreemap)
showPages()
showDuplicates()
showTimings()
