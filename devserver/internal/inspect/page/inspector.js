// The inspector's page. The chosen component is in the URL's fragment.
import { byId, element, fill, matcherOf, pageData, useArrowKeys } from '../../../../internal/web/ui/ui.js'
import { CodePane, bytesIn, reveal } from './code.js'
import { rowsOfBlocks, rowsOfTree } from './tree.js'

/**
 * @typedef {object} Stages As stages.go writes them.
 * @property {string} source
 * @property {string} template
 * @property {boolean} vapor
 * @property {any[] | null} blocks
 * @property {any} tree
 * @property {any} transformed
 * @property {{ name: string, code: string }[] | null} steps
 * @property {number} compiled
 * @property {{ generated: number, original: number }[] | null} mappings
 * @property {string[] | null} problems
 */

const pollMilliseconds = 400

/** @type {Stages} */
const nothing = { source: '', template: '', vapor: false, blocks: [], tree: null, transformed: null, steps: [], compiled: -1, mappings: [], problems: [] }
let stages = nothing
/** @type {string[]} */
let components = []
/** @type {import('./tree.js').Row[]} */
let rows = []
/** The step that the user has chosen. It stays across components that have it. */
let stepName = ''

const lit = new Highlight()
CSS.highlights.set('lit', lit)
const sourcePane = new CodePane(byId('source'), offset => pointAtSource(offset, 'source'))
const codePane = new CodePane(byId('code'), offset => {
  const mapping = mappings().findLast(({ generated }) => generated <= offset)
  pointAtSource(mapping?.original ?? -1, 'code')
})

/** @param {string} id */
const chosen = id => /** @type {HTMLInputElement} */ (byId(id).querySelector(':checked')).value
const currentName = () => new URLSearchParams(location.hash.slice(1)).get('name') ?? components.find(name => /(^|\/)App\.vue$/.test(name)) ?? components[0] ?? ''

/** @param {Record<string, string>} query */
async function ask(query) {
  const response = await fetch(`?${new URLSearchParams(query)}`)
  if (!response.ok) throw new Error(await response.text())
  return response.json()
}

/** Those of the code that is shown. Only the compiler's has any. */
const mappings = () => (stages.steps?.[Number(byId('step').value)]?.code === stages.steps?.[stages.compiled]?.code && stages.mappings) || []

/** Lights a row, its source and its code, and scrolls to them in all panes but one. @param {number} index @param {string} from */
function light(index, from) {
  lit.clear()
  byId('nodes').querySelector('[aria-current]')?.removeAttribute('aria-current')
  const span = rows[index]?.span
  if (!span) return
  const button = /** @type {HTMLElement} */ (byId('nodes').children[index])
  button.ariaCurrent = 'true'
  if (from !== 'nodes') reveal(byId('nodes'), button)
  const generated = mappings().flatMap(({ generated: start, original }, i, all) => {
    if (original < span.start || original >= span.end) return []
    return { start, end: Math.min(all[i + 1]?.generated ?? Infinity, codePane.endOfLine(start)) } // as in any source map
  })
  for (const range of [...sourcePane.rangesOf([span], from !== 'source'), ...codePane.rangesOf(generated, from !== 'code')]) lit.add(range)
}

/** Lights the innermost node at an offset. @param {number} offset @param {string} from */
function pointAtSource(offset, from) {
  light(rows.findLastIndex(({ span, isExpression }) => !isExpression && span && span.start <= offset && offset < span.end), from)
}

function showComponents() {
  const hadFocus = byId('components').contains(document.activeElement)
  const found = components.filter(matcherOf(byId('search').value))
  const current = currentName()
  const start = Math.max(0, found.indexOf(current))
  const buttons = found.map((name, i) => {
    const slash = name.lastIndexOf('/')
    const properties = { tabIndex: i === start ? 0 : -1, ariaCurrent: String(name === current), onclick: () => (location.hash = String(new URLSearchParams({ name }))) }
    return element('button.row', properties, element('span', {}, name.slice(slash + 1)), element('span.muted', {}, name.slice(0, slash + 1)))
  })
  fill(byId('components'), buttons.length ? buttons : element('div.row.muted', {}, 'No components'))
  if (hadFocus) buttons[start]?.focus()
}

/** A template from another file or language is shown after the source, with this between them. */
const templateTitle = '\n\n<!-- The template, as the compiler got it: -->\n'

function showNodes() {
  const stage = /** @type {'blocks' | 'tree' | 'transformed'} */ (chosen('stage'))
  const offset = stages.template ? bytesIn(stages.source + templateTitle) : 0
  rows = stage === 'blocks' ? rowsOfBlocks(stages.blocks ?? []) : rowsOfTree(stages[stage], offset)
  const buttons = rows.map(({ depth, kind, label, isExpression }, i) => {
    const point = () => light(i, 'nodes')
    const properties = { tabIndex: i ? -1 : 0, title: label, onmouseenter: point, onfocus: point }
    const button = element(isExpression ? 'button.row.expression' : 'button.row', properties, element('span.kind', {}, kind), ` ${label}`)
    button.style.setProperty('--depth', String(depth))
    return button
  })
  lit.clear()
  fill(byId('nodes'), buttons.length ? buttons : element('p', {}, 'There is nothing at this stage.'))
}

function showCode() {
  const index = Number(byId('step').value)
  const steps = stages.steps ?? []
  lit.clear()
  codePane.show(steps[index]?.code ?? '', index === stages.compiled ? undefined : steps[index - 1]?.code)
}

function showStages() {
  const { source, template, vapor, compiled } = stages
  const [steps, problems] = [stages.steps ?? [], stages.problems ?? []]
  const target = chosen('target')
  const isNotAsAsked = compiled >= 0 && target !== 'ssr' && vapor !== (target === 'vapor')
  fill(byId('name'), currentName())
  fill(byId('status'), isNotAsAsked && (vapor ? 'This is a Vapor component.' : 'A component with only a plain <script> stays with vnodes.'))
  fill(byId('problems'), problems.join('\n')).hidden = !problems.length
  sourcePane.show(template ? source + templateTitle + template : source)
  fill(byId('step'), steps.map(({ name, code }, i) => element('option', { value: i }, name, code === steps[i - 1]?.code && ' (no change)')))
  const kept = steps.findLastIndex(({ name }) => name === stepName)
  byId('step').value = String(kept >= 0 ? kept : compiled >= 0 ? compiled : steps.length - 1)
  showNodes()
  showCode()
}

let lastRequest = 0
/** What the panes were last drawn from. They stay as they are, with the focus, when another file is saved. */
let shown = ''

async function loadStages() {
  const request = ++lastRequest
  const name = currentName()
  const answer = name ? await ask({ get: 'stages', name, target: chosen('target') }).catch(({ message }) => ({ ...nothing, problems: [message] })) : nothing
  const key = JSON.stringify([name, chosen('target'), answer])
  if (request !== lastRequest || key === shown) return
  shown = key
  stages = answer
  showStages()
}

/** Follows saves, and outlasts a restart of the server. */
async function follow() {
  for (let seen = ''; ; await new Promise(resolve => setTimeout(resolve, pollMilliseconds))) {
    if (seen && document.hidden) continue
    try {
      const version = await ask({ get: 'version' })
      if (version === seen) continue
      components = await ask({ get: 'components' })
      showComponents()
      await loadStages()
      seen = version
    } catch {
      fill(byId('status'), 'The server does not answer.')
      seen = shown = ''
    }
  }
}

fill(byId('project'), pageData())
useArrowKeys(byId('components'), byId('search'))
useArrowKeys(byId('nodes'))
byId('search').addEventListener('input', showComponents)
byId('target').addEventListener('change', loadStages)
byId('stage').addEventListener('change', showNodes)
byId('step').addEventListener('change', () => {
  stepName = stages.steps?.[Number(byId('step').value)].name ?? ''
  showCode()
})
addEventListener('hashchange', () => {
  showComponents()
  loadStages()
})
follow()
