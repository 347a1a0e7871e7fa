// Runs the CommonJS modules in a JSON file, and prints what each component does, as text. Each is rendered
// to HTML. One compiled for the browser is also mounted, sent every event that it listens to, and given new props.
import { readFileSync } from 'node:fs'
import * as vue from 'vue'
import * as server from 'vue/server-renderer'
import { createNode, renderer, serialize, withoutDOM, listeners } from './tree.mjs'

const { modules, ssr } = JSON.parse(readFileSync(process.argv[2], 'utf8'))
const { h } = vue

let trace = []
const show = value => JSON.stringify(value, (_, part) => (typeof part === 'function' ? 'function' : part))
const note = (...values) => void trace.push('note ' + show(values))

const Card = (_, { slots }) => h('article', [slots.head?.({ item: 'head', index: 0, id: 1 }), slots.default?.({}), slots.foot?.({ id: 2 })])
Card.props = []
const Rows = { render: ({ $slots }) => h('ol', [1, 2].map(id => h('li', $slots.default?.({ item: 'r' + id, index: id, id })))) }
const mark = withoutDOM.directive('mark', { getSSRProps: ({ value, arg, modifiers }) => ({ 'data-mark': show([value, arg, modifiers]) }) })
const kit = { __esModule: true, default: Card, Card, Rows, note, useValue: vue.ref, mark, vMark: mark }

function load(code) {
  const packages = { vue: { ...vue, ...withoutDOM.replacements }, 'vue/server-renderer': server, kit }
  const module = {}
  new Function('module', 'require', code)(module, name => packages[name] ?? {})
  return module.exports.default
}

function createApp(create, component, props) {
  const slots = { default: given => h('u', show(given)), aside: given => show(given) }
  const app = create({ render: () => h(vue.Suspense, () => h(component, { ...props }, slots)) })
  app.component('GlobalBadge', { props: ['title'], render: ({ title, $slots }) => h('mark', [String(title), $slots.default?.()]) })
  app.config.warnHandler = () => {}
  app.config.errorHandler = error => trace.push('error ' + error.name)
  return app
}

const settle = () => new Promise(resolve => setImmediate(resolve))

async function interact(component, props) {
  const root = createNode('root')
  const app = createApp(renderer(root).createApp, component, props)
  const step = async action => {
    action()
    await settle()
    trace.push(serialize(root))
  }
  await step(() => app.mount(root))
  for (const send of listeners(root).slice(0, 12)) await step(send)
  await step(() => Object.assign(props, { title: 'Changed', extra: 2 }))
}

async function run(code) {
  trace = []
  const props = vue.reactive({ title: 'A <title>', extra: 1, onChange: note })
  try {
    const context = {}
    trace.push(await server.renderToString(createApp(vue.createSSRApp, load(code), props), context), show(context.teleports))
    if (!ssr) await interact(load(code), props)
  } catch (error) {
    trace.push('error ' + error.name)
  }
  return trace.join('\n')
}

process.on('unhandledRejection', error => trace.push('error ' + error.name))
console.warn = console.info = () => {}
const traces = []
for (const code of modules) traces.push(code ? await run(code) : 'rejected')
process.stdout.write(JSON.stringify(traces))
