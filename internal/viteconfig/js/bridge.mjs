// The calls of plugins.go. Go has already matched the filters, and names hooks by their places in session.hooks.
import path from 'node:path'
import { Call, session } from './context.mjs'
import { withTags } from './html.mjs'
import { loadWith, resolveWith, transformWith } from './modules.mjs'
import { editsOf, entryOf, graphOf } from './output.mjs'
import { listOf, normalizePath } from './values.mjs'

/** @type {Promise<void> | undefined} A development server's buildStart hooks, which run once in each child. */
let started

/** @param {Call} call */
const startOnce = call =>
  (started ??= startBuild(call).catch(error => {
    started = undefined
    throw error
  }))

/** @template A @param {(args: A, call: Call) => Promise<unknown>} work */
const served = work => async (/** @type {A} */ args, /** @type {import('../../node/js/host.mjs').Go} */ go) => {
  const call = new Call(go)
  // A child that takes a dead one's place catches up here. Only this.resolve has "skip", and buildStart may wait for that.
  if (session.serve && !Object(args).skip) await startOnce(call)
  if (Object(args).id) session.environments[call.environment.name]?.moduleGraph.nodeOf(Object(args).id)
  return { value: await work(args, call), warnings: call.warnings, watch: call.watch }
}

/** @param {Call} call @param {string} name @param {unknown[]} args */
async function runAll(call, name, ...args) {
  for (const hook of session.hooks[name]) await call.run(hook, args)
}

/** Runs hooks at once, but for those that ask to run alone. @param {Call} call @param {string} name @param {unknown[]} args */
async function runTogether(call, name, ...args) {
  const running = []
  for (const hook of session.hooks[name]) {
    const { sequential } = hook.plugin[name]
    if (sequential) await Promise.all(running)
    running.push(call.run(hook, args))
    if (sequential) await running.at(-1)
  }
  await Promise.all(running)
}

/** Whether this build's buildEnd hooks have run. */
let ended = false

export const start = served((_, call) => (session.serve ? startOnce(call) : startBuild(call)))

/** @param {Call} call */
async function startBuild(call) {
  Object.assign(session, { bundle: {}, emitted: [], modules: undefined, meta: new Map() })
  ended = false
  const { input = path.join(session.config.root, 'index.html') } = session.config.build.rollupOptions
  await runAll(call, 'buildStart', { input: typeof input === 'string' ? [input] : input, plugins: session.config.plugins })
}

export const resolveId = served((/** @type {import('./modules.mjs').ResolveCall} */ args, call) => resolveWith(call, args))

export const load = served((/** @type {import('./modules.mjs').ModuleCall} */ args, call) => loadWith(call, args))

export const transform = served((/** @type {import('./modules.mjs').ModuleCall} */ args, call) => transformWith(call, args))

/** @param {Call} call @param {import('./plugins.mjs').Hook[]} hooks @param {string} file @param {string} text @param {object} [output] */
async function transformPage(call, hooks, file, text, output) {
  const page = { path: `/${normalizePath(path.relative(session.config.root, file))}`, filename: normalizePath(file), ...output }
  for (const hook of hooks) {
    const result = await call.run(hook, [text, page], { id: file })
    if (typeof result === 'string') text = result || text
    else if (result) text = Array.isArray(result) ? withTags(text, result) : withTags(result.html || text, listOf(result.tags))
  }
  return text
}

export const html = served((/** @type {{ hooks: number[], file: string, text: string, request?: object }} */ { hooks, file, text, request }, call) =>
  transformPage(call, hooks.map(place => session.hooks.transformIndexHtml[place]), file, text, { server: session.server, ...request }),
)

function outputOptions() {
  const { root, build } = session.config
  return { dir: path.resolve(root, build.outDir), format: 'es', sourcemap: build.sourcemap }
}

export const generate = served(async (/** @type {{ files?: import('./output.mjs').File[], modules?: import('./output.mjs').Modules }} */ args, call) => {
  const { files = [], modules } = args
  session.modules = modules && graphOf(modules, files)
  ended = true
  await runAll(call, 'buildEnd')
  const bundle = (session.bundle = { ...Object.fromEntries(files.map(file => [file.path, entryOf(file)])), ...session.bundle })
  for (const file of files.filter(({ isPage }) => isPage)) {
    const page = bundle[file.path]
    const chunk = Object.values(bundle).find(entry => entry.isEntry && page.source.includes(entry.fileName))
    page.source = await transformPage(call, session.hooks.transformBuiltHtml, file.source, String(page.source), { bundle, chunk })
  }
  await runAll(call, 'generateBundle', outputOptions(), bundle, true)
  return editsOf(files, bundle)
})

export const written = served((_, call) => runTogether(call, 'writeBundle', outputOptions(), session.bundle))

export const end = served(async (/** @type {string} */ failure, call) => {
  const errors = failure ? [new Error(failure)] : []
  if (!ended) await runAll(call, 'buildEnd', ...errors)
  await runTogether(call, 'closeBundle', ...errors)
  Object.assign(session, { bundle: {}, modules: undefined })
})
