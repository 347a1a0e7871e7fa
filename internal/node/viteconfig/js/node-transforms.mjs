// Runs the nodeTransforms of plugin-vue's compilerOptions, around the compiler in Go. Before it, they get the template's tree,
// and what they change is written back to the source. After it, the components and directives that they took out of the
// context become the imports that they put in.
import { createRequire } from 'node:module'
import { printTree, rememberTree } from './template-source.mjs'

const ELEMENT = 1
const DIRECTIVE = 7
const COMPONENT_TAG = 1
const builtInDirectives = new Set('bind cloak else else-if for html if memo model on once pre show slot text'.split(' '))

/** @typedef {{ resolved: string[], imports: { exp: any, path: string }[] }} Outcome The names that the runtime no longer resolves. */

/**
 * Returns the plugins to put just before and just after Vue's.
 * @param {Function[]} transforms @param {any} options The other compilerOptions. @param {any} config
 */
export function nodeTransformPlugins(transforms, options, config) {
  /** @type {Map<string, Outcome>} By file. */
  const outcomes = new Map()
  const name = 'vite:vue (nodeTransforms)'
  /** @type {any} */
  let vue

  /** @param {string} code @param {string} file */
  function transformSource(code, file) {
    vue ??= createRequire(createRequire(config.configFile).resolve('vue/package.json'))('@vue/compiler-dom')
    const { isCustomElement, delimiters, whitespace } = options
    const blocks = vue.parse(code, { parseMode: 'sfc', isCustomElement, delimiters, whitespace, onError() {} }).children
    const template = blocks.find((/** @type {any} */ block) => block.tag === 'template')
    outcomes.delete(file)
    if (!template) return
    const attribute = (/** @type {string} */ key) => template.props.find((/** @type {any} */ prop) => prop.name === key)?.value?.content
    if (attribute('src') || (attribute('lang') ?? 'html') !== 'html') throw new Error('they cannot run on a template with a src, or in another language')

    const root = vue.createRoot(template.children, code)
    root.loc = template.innerLoc
    const before = rememberTree(root)
    outcomes.set(file, traverse(root, transforms, { ...options, filename: file }, vue))
    return code.slice(0, root.loc.start.offset) + printTree(root, before, code, delimiters) + code.slice(root.loc.end.offset)
  }

  return {
    before: { name, transform: { filter: { id: /\.vue$/ }, handler: transformSource } },
    after: {
      name,
      transform: {
        filter: { id: /\.vue(\?vue&type=script.*)?$/ },
        handler: (/** @type {string} */ code, /** @type {string} */ id) => withImports(code, outcomes.get(id.split('?')[0])),
      },
    },
  }
}

/** @param {any} root @param {Function[]} transforms @param {object} options @param {any} vue @returns {Outcome} */
function traverse(root, transforms, options, vue) {
  /** @param {string} what */
  const refusal = what => () => {
    throw new Error(`context.${what} is not supported: a transform can change the template's tree, but not the generated code`)
  }
  /** @type {any} */
  const context = {
    ...options, root, parent: null, childIndex: 0, currentNode: root,
    components: new Set(), directives: new Set(), imports: [], identifiers: {}, bindingMetadata: {},
    helper: refusal('helper'), helperString: refusal('helperString'), hoist: refusal('hoist'), cache: refusal('cache'),
    onError(/** @type {Error} */ error) {
      throw error
    },
    replaceNode(/** @type {any} */ node) {
      context.parent.children[context.childIndex] = context.currentNode = node
    },
    removeNode(node = context.currentNode) {
      const place = context.parent.children.indexOf(node)
      context.parent.children.splice(place, 1)
      if (place <= context.childIndex) context.childIndex--
      if (node === context.currentNode) context.currentNode = null
    },
  }
  /** @type {Set<string>} The variables that the runtime would resolve. */
  const variables = new Set()
  const variablesNow = () => [
    ...[...context.components].map(tag => vue.toValidAssetId(tag, 'component')),
    ...[...context.directives].map(directive => vue.toValidAssetId(directive, 'directive')),
  ]

  /** @param {any} element */
  function register(element) {
    if (element.tagType === COMPONENT_TAG) context.components.add(element.tag)
    for (const prop of element.props) if (prop.type === DIRECTIVE && !builtInDirectives.has(prop.name)) context.directives.add(prop.name)
    for (const variable of variablesNow()) variables.add(variable)
  }

  /** @param {any} node */
  function visit(node) {
    const exits = []
    context.currentNode = node
    for (const transform of transforms) {
      exits.push(transform(context.currentNode, context))
      if (!context.currentNode) return
    }
    const { currentNode: current, parent, childIndex } = context
    for (let i = 0; i < (current.children?.length ?? 0); i = context.childIndex + 1) {
      Object.assign(context, { parent: current, childIndex: i })
      visit(current.children[i])
    }
    Object.assign(context, { currentNode: current, parent, childIndex })
    for (const exit of exits.flat().reverse()) if (typeof exit === 'function') exit()
    if (current.type === ELEMENT) register(current)
  }

  visit(root)
  const left = new Set(variablesNow())
  return { resolved: [...variables].filter(variable => !left.has(variable)), imports: context.imports }
}

/** Keeps every line and column where it is, so that the source map stays true. @param {string} code @param {Outcome} [outcome] */
function withImports(code, outcome) {
  if (!outcome?.imports.length) return
  const lookup = /const (_(?:component|directive)_\w+) = _resolve(?:Component|Directive)\(.*\)!?/g
  // A name that the script declares has no lookup, and needs no import either.
  const unused = new Set(outcome.resolved)
  const blanked = code.replace(lookup, (statement, variable) => {
    unused.delete(variable)
    return outcome.resolved.includes(variable) ? ' '.repeat(statement.length) : statement
  })
  const imports = outcome.imports.map(({ exp, path }) => ({ names: exp.content ?? exp, path })).filter(({ names }) => !unused.has(names))
  return blanked + imports.map(({ names, path }) => `\nimport ${names} from ${JSON.stringify(path)}`).join('')
}
