// Turns blocks, and the trees of `bundle compile --ast`, into rows.

/**
 * @typedef {object} Row
 * @property {number} depth
 * @property {string} kind
 * @property {string} label
 * @property {import('./code.js').Span | null} span In the source.
 * @property {boolean} [isExpression] It is generated code, and has the span of its node.
 */

/** @param {any[]} blocks @returns {Row[]} */
export function rowsOfBlocks(blocks) {
  return blocks.map(({ type, attrs = [], start, end }) => {
    const label = attrs.map((/** @type {any} */ { name, value }) => (value ? `${name}="${value}"` : name)).join(' ')
    return { depth: 0, kind: type, label, span: { start, end } }
  })
}

const patchFlags = 'TEXT CLASS STYLE PROPS FULL_PROPS NEED_HYDRATION STABLE_FRAGMENT KEYED_FRAGMENT UNKEYED_FRAGMENT NEED_PATCH DYNAMIC_SLOTS DEV_ROOT_FRAGMENT'.split(' ')

/** @param {number} flag */
const flagNames = flag => (flag < 0 ? [flag === -1 ? 'CACHED' : 'BAIL'] : patchFlags.filter((_, bit) => flag & (1 << bit)))

/** @param {any} expression @returns {string} */
const textOf = expression => (expression ? (expression.content ?? '') + (expression.items ?? []).map(textOf).join('') : '')

/** @param {any} node */
function labelOf({ tag, content, exp, loop }) {
  if (tag) return `<${tag}>`
  if (loop) return `${[loop.value, loop.key, loop.index].filter(Boolean).map(textOf).join(', ')} in ${textOf(loop.source)}`
  return content ? JSON.stringify(content) : textOf(exp)
}

/** @param {any} prop */
function labelOfProp({ type, name, value, arg, exp, modifiers = [] }) {
  const key = type === 'ATTRIBUTE' ? name : [`v-${name}${arg ? `:${textOf(arg)}` : ''}`, ...modifiers].join('.')
  return value === undefined && !exp ? key : `${key}="${value ?? textOf(exp)}"`
}

/** @param {any} root @param {number} offset Where the text that the tree points into starts in the source. */
export function rowsOfTree(root, offset) {
  /** @type {Row[]} */
  const rows = []
  const spanOf = (/** @type {import('./code.js').Span} */ { start, end }) => (end > start ? { start: start + offset, end: end + offset } : null)

  /** @param {any} expression @param {number} depth @param {Row['span']} span */
  function addExpression(expression, depth, span) {
    if (!expression || expression.type.startsWith('CHILD')) return // children have their own rows
    const { type, content, isBlock, patchFlag = 0, items = [] } = expression
    const isText = type === 'COMPOUND_EXPRESSION'
    const label = [isText ? textOf(expression) : content, isBlock && 'block', ...flagNames(patchFlag)].filter(Boolean).join(' ')
    rows.push({ depth, kind: type.replace(/^JS_|_EXPRESSION$/g, ''), label, span, isExpression: true })
    if (!isText) for (const item of items) addExpression(item, depth + 1, span)
  }

  /** @param {any} node @param {number} depth */
  function addNode(node, depth) {
    const span = spanOf(node)
    rows.push({ depth, kind: node.tagType ?? node.type, label: labelOf(node), span })
    for (const prop of node.props ?? []) rows.push({ depth: depth + 1, kind: prop.type, label: labelOfProp(prop), span: spanOf(prop) })
    addExpression(node.codegen, depth + 1, span)
    for (const child of node.children ?? []) addNode(child, depth + 1)
  }

  if (root) addNode(root, 0)
  for (const [i, hoisted] of (root?.hoists ?? []).entries()) {
    rows.push({ depth: 0, kind: 'HOISTED', label: `_hoisted_${i + 1}`, span: null })
    addExpression(hoisted, 1, null)
  }
  return rows
}
