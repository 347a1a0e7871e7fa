// Writes a template's tree, which transforms have changed, back as source. What they left alone keeps its text and its lines.

const [ROOT, ELEMENT, TEXT, COMMENT, INTERPOLATION, ATTRIBUTE] = [0, 1, 2, 3, 5, 6]

/** @typedef {Map<object, { markup: string, children?: any[] }>} Memory How each node was before the transforms. */

/** @param {any} root */
export function rememberTree(root) {
  /** @type {Memory} */
  const memory = new Map()
  /** @param {any} node */
  function remember(node) {
    memory.set(node, { markup: markupOf(node), children: node.children && [...node.children] })
    node.children?.forEach(remember)
  }
  remember(root)
  return memory
}

/** @param {string} text */
const escape = text => text.replace(/[&<"]/g, character => `&#${character.charCodeAt(0)};`)

/** @param {any} expression @returns {string} */
const expressionOf = expression => (typeof expression === 'string' ? expression : (expression.children?.map(expressionOf).join('') ?? expression.content))

/** @param {any} prop */
function propOf({ type, name, value, arg, exp, modifiers = [] }) {
  if (type === ATTRIBUTE) return value ? `${name}="${escape(value.content)}"` : name
  const argument = arg ? (arg.isStatic ? `:${arg.content}` : `:[${expressionOf(arg)}]`) : ''
  const suffix = modifiers.map((/** @type {any} */ modifier) => `.${expressionOf(modifier)}`).join('')
  const code = exp && (exp.isStatic ? JSON.stringify(exp.content) : expressionOf(exp))
  return `v-${name}${argument}${suffix}${code ? `="${escape(code)}"` : ''}`
}

/** A node's own markup: for an element, what stands inside its start tag. @param {any} node @param {string[]} [delimiters] */
function markupOf(node, [open, close] = ['{{', '}}']) {
  switch (node.type) {
    case ROOT:
      return ''
    case ELEMENT:
      return [node.tag, ...node.props.map(propOf)].join(' ')
    case TEXT:
      return escape(node.content).replaceAll('{', '&#123;')
    case COMMENT:
      return `<!--${node.content}-->`
    case INTERPOLATION:
      return `${open} ${expressionOf(node.content)} ${close}`
  }
  throw new Error(`a node of type ${node.type} cannot be written as part of a template`)
}

/** @param {any} root @param {Memory} memory @param {string} source @param {string[]} [delimiters] */
export function printTree(root, memory, source, delimiters) {
  /** @param {any} node */
  function hasSameChildren(node) {
    const before = memory.get(node)?.children
    return before?.length === node.children?.length && (before ?? []).every((child, i) => child === node.children[i])
  }

  /** Prints a span of the source, which holds a node's children as it did before. @param {any} node @param {number} start @param {number} end */
  function printAround(node, start, end) {
    let text = ''
    for (const child of node.children ?? []) {
      text += source.slice(start, child.loc.start.offset) + print(child)
      start = child.loc.end.offset
    }
    return text + source.slice(start, end)
  }

  /** @param {any} node @returns {string} */
  function print(node) {
    if (node.codegenNode) throw new Error("a transform has set a node's codegenNode, which is not supported")
    const keepsChildren = hasSameChildren(node)
    if (keepsChildren && memory.get(node)?.markup === markupOf(node)) return printAround(node, node.loc.start.offset, node.loc.end.offset)
    if (node.type === ROOT) return node.children.map(print).join('')
    if (node.type !== ELEMENT) return markupOf(node, delimiters)
    if (node.children.length === 0) return `<${markupOf(node)}${lineBreaks(node.loc?.source ?? '')} />`
    if (!keepsChildren) return `<${markupOf(node)}>${node.children.map(print).join('')}</${node.tag}>`

    // Line breaks inside the tags keep what follows on its line.
    const [start, end] = [node.children[0].loc.start.offset, node.children.at(-1).loc.end.offset]
    const [opening, closing] = [source.slice(node.loc.start.offset, start), source.slice(end, node.loc.end.offset)].map(lineBreaks)
    return `<${markupOf(node)}${opening}>${printAround(node, start, end)}</${node.tag}${closing}>`
  }

  return print(root)
}

/** @param {string} text */
const lineBreaks = text => text.replace(/[^\n]/g, '')
