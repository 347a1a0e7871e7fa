// The calls of plugins.go. Go has already matched the filters, and names hooks by their places in session.hooks.
import path from 'node:path'
import { Call, session } from './context.mjs'
import { addEmitted, getFileName } from './emit.mjs'
import { graphOf } from './graph.mjs'
import { withTags } from './html.mjs'
import { loadWith, resolveWith, transformWith } from './modules.mjs'
import { editsOf, entryOf } from './output.mjs'
import * as outputs from './outputs.mjs'
import * as render from './render.mjs'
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
const served = work => async (/** @type {A} */ args, /** @type {import('../../js/host.mjs').Go} */ go) => {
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

/** Runs hooks at once, but for those that ask to run alone. @param {Call} call @param {import('./plugins.mjs').Hook[]} hooks @param {unknown[]} args */
async function runTogether(call, hooks, ...args) {
  const running = []
  for (const hook of hooks) {
    const { sequential } = hook.plugin[hook.name]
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
  Object.assign(session, { output: 0, loaded: false, rendering: false, bundles: [], emitted: [], modules: undefined, meta: new Map(), sideEffects: new Map() })
  session.sheets.clear()
  ended = false
  await runAll(call, 'buildStart', inputOptions())
}

function inputOptions() {
  const { root, build, plugins } = session.config
  const input = outputs.inputOf(session.config) ?? path.join(root, 'index.html')
  return { ...build.rollupOptions, input: typeof input === 'string' ? [input] : input, plugins }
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

export const moduleNotes = served(async () => {
  /** @type {Record<string, object>} */
  const notes = {}
  for (const [id, hasSideEffects] of session.sideEffects) if (!hasSideEffects) notes[id] = { noSideEffects: true }
  for (const [id, meta] of session.meta) {
    const scope = Object(meta).vite?.cssScopeTo
    if (scope) notes[id] = { ...notes[id], scoped: true, scopeExport: scope[1] }
  }
  return notes
})

export const loaded = served(async (_, call) => {
  session.loaded = true
  for (const module of session.hooks.moduleParsed.length ? (graphOf(call)?.values() ?? []) : []) {
    if (!module.isExternal) await runAll(call, 'moduleParsed', module)
  }
  ended = true
  await runAll(call, 'buildEnd')
})

/**
 * Serves a call about one output. Those of workers are made in the middle of another.
 * @template A @param {(args: A, call: Call, output: import('./outputs.mjs').Output) => unknown} work
 */
const forOutput = work =>
  served(async (/** @type {{ output: number, args: A }} */ { output, args }, call) => {
    if (session.outputs[output].isWorker || session.outputs[session.output].isWorker) session.modules = undefined
    Object.assign(session, { output, loaded: true, rendering: true })
    return work(args, call, session.outputs[output])
  })

/** @param {string} name */
const hooksOfOutput = name => outputs.outputHooks(session.output, name)

/** @typedef {import('./output.mjs').Chunk} Chunk */

export const renderStart = forOutput((_, call, output) => runTogether(call, hooksOfOutput('renderStart'), output, inputOptions()))

export const nameGroups = forOutput((/** @type {string[]} */ ids, call, output) => outputs.nameGroups(output, ids, call))

export const nameChunks = forOutput((/** @type {Chunk[]} */ chunks, _, output) => outputs.nameChunks(output, chunks))

export const nameAsset = forOutput((/** @type {{ name: string, contents: string | null, original: string }} */ { name, contents, original }, _, output) => {
  const bytes = Buffer.from(contents ?? '', 'base64')
  return outputs.nameAsset(output, { name, source: name.endsWith('.css') ? bytes.toString() : bytes, originalFileName: original })
})

export const nameEmitted = forOutput((/** @type {number} */ reference, call) => getFileName(call, String(reference)))

export const describeExternals = forOutput((/** @type {string[]} */ ids, _, output) => outputs.describeExternals(output, ids))

export const describeSources = forOutput((/** @type {{ file: string, sources: string[] }} */ map, _, output) => outputs.describeSources(output, map))

export const addons = forOutput((/** @type {Chunk[]} */ chunks, call) => render.addonsOf(call, chunks))

export const renderChunks = forOutput((/** @type {any} */ args, call) => render.renderChunks(call, args))

export const salts = forOutput((/** @type {Chunk[]} */ chunks, call) => render.saltsOf(call, chunks))

export const generate = forOutput(async (/** @type {import('./output.mjs').File[]} */ files, call, output) => {
  const bundle = (session.bundles[session.output] = Object.fromEntries(files.map(file => [file.path, entryOf(call, file)])))
  if (!output.isWorker) addEmitted(call, session.emitted)
  for (const file of files.filter(({ isPage }) => isPage)) {
    const page = bundle[file.path]
    const chunk = Object.values(bundle).find(entry => entry.isEntry && page.source.includes(entry.fileName))
    page.source = await transformPage(call, session.hooks.transformBuiltHtml, file.source, String(page.source), { bundle, chunk })
  }
  for (const hook of hooksOfOutput('generateBundle')) await call.run(hook, [output, bundle, session.config.build.write])
  if (output.isWorker) delete session.bundles[session.output]
  return editsOf(files, bundle)
})

export const written = forOutput((_, call, output) => runTogether(call, hooksOfOutput('writeBundle'), output, session.bundles[session.output]))

export const end = served(async (/** @type {string} */ failure, call) => {
  const errors = failure ? [new Error(failure)] : []
  if (!ended) await runAll(call, 'buildEnd', ...errors)
  else if (failure) await runAll(call, 'renderError', ...errors)
  await runTogether(call, session.hooks.closeBundle, ...errors)
  Object.assign(session, { bundles: [], modules: undefined, loaded: false })
})
