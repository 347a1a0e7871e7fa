// A tree of plain objects for Vue to render into, in place of a DOM.
import * as vue from 'vue'

export const createNode = (tag, text = '') => ({ tag, text, props: {}, children: [], parent: null })

function remove(node) {
  node.parent?.children.splice(node.parent.children.indexOf(node), 1)
  node.parent = null
}

function insert(node, parent, anchor) {
  remove(node)
  const at = parent.children.indexOf(anchor)
  parent.children.splice(at < 0 ? parent.children.length : at, 0, node)
  node.parent = parent
}

/** Returns a renderer whose teleports go to root. */
export const renderer = root => vue.createRenderer({
  insert,
  remove,
  createElement: tag => vue.markRaw(createNode(tag)),
  createText: text => createNode('#text', text),
  createComment: text => createNode('#comment', text),
  setText: (node, text) => (node.text = text),
  setElementText: (node, text) => Object.assign(node, { text, children: [] }),
  setScopeId: (node, id) => (node.props[id] = ''),
  patchProp: (node, key, _, value) => (node.props[key] = value),
  parentNode: node => node.parent,
  nextSibling: node => node.parent?.children[node.parent.children.indexOf(node) + 1] ?? null,
  querySelector: () => root,
  insertStaticContent(html, parent, anchor) {
    const node = createNode('#static', html)
    insert(node, parent, anchor)
    return [node, node]
  },
})

export function serialize({ tag, text, props, children }) {
  const shown = JSON.stringify(props, (_, value) => (typeof value === 'function' ? 'function' : value))
  return `<${tag}${shown === '{}' ? '' : shown}>${text}${children.map(serialize).join('')}</>`
}

/** Returns, for each listener under node, a function that calls what is listening by then. */
export function listeners(node) {
  const own = Object.keys(node.props).filter(key => /^on[^a-z]/.test(key)).map(key => () => {
    const event = { type: key, key: 'Enter', button: 2, stopPropagation() {}, preventDefault() {} }
    for (const listener of [node.props[key]].flat()) listener?.(key.startsWith('onUpdate:') ? 'typed' : event)
  })
  return [...own, ...node.children.flatMap(listeners)]
}

/** Makes a directive that only records its binding on the node. */
function directive(name, { getSSRProps }) {
  const record = (node, { value, arg, modifiers }, vnode) => {
    node.props[name] = [value, arg, modifiers]
    if (name.startsWith('vModel')) node.props['onUpdate:model'] = vnode.props['onUpdate:modelValue']
  }
  return { getSSRProps, mounted: record, updated: record }
}

vue.initDirectivesForSSR()
const directives = ['vShow', 'vModelText', 'vModelCheckbox', 'vModelRadio', 'vModelSelect', 'vModelDynamic']

/** Stand-ins for the parts of Vue that need a real DOM. */
export const withoutDOM = {
  directive,
  replacements: {
    ...Object.fromEntries(directives.map(name => [name, directive(name, vue[name])])),
    Transition: { props: ['name', 'appear', 'persisted'], render: ({ $slots }) => $slots.default()[0] },
    TransitionGroup: { props: ['tag'], render: ({ tag, $slots }) => vue.h(tag, $slots.default()) },
  },
}
