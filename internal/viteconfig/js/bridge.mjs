// The calls of plugins.go. Go has already matched the filters, and names hooks by their places in session.hooks.
import path from 'node:path'
import { Call, session } from './context.mjs'
import { withTags } from './html.mjs'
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
  Object.assign(session, { bundle: {}, emitted: [], modules: undefined })
  ended = false
  const { input = path.join(session.config.root, 'index.html') } = session.config.build.rollupOptions
  await runAll(call, 'buildStart', { input: typeof input === 'string' ? [input] : input, plugins: session.config.plugins })
}

export const resolveId = served(async (/** @type {{ hooks: number[], specifier: string, importer: string, skip: number[] }} */ args, call) => {
  const { specifier, importer, skip } = args
  for (const hook of args.hooks) {
    const options = { attributes: {}, custom: {}, isEntry: !importer, ssr: session.ssr }
    const found = await call.run(session.hooks.resolveId[hook], [specifier, importer || undefined, options], { id: importer, skip })
    if (found === false) return { hook, id: specifier, external: true }
    if (found) return { hook, id: found.id ?? found, external: Boolean(found.external) }
  }
})

export const load = served(async (/** @type {{ hooks: number[], id: string }} */ { hooks, id }, call) => {
  for (const hook of hooks) {
    const result = await session.recordingReads(call.watch, () => call.run(session.hooks.load[hook], [id, { ssr: session.ssr }], { id }))
    if (result != null) return changeOf(hook, result)
  }
})

export const transform = served(async (/** @type {{ hooks: number[], id: string, code: string, type: string }} */ { hooks, id, code, type }, call) => {
  for (const hook of hooks) {
    const result = await call.run(session.hooks.transform[hook], [code, id, { ssr: session.ssr, moduleType: type }], { id, code })
    const changed = typeof result === 'string' ? result : result?.code
    if (changed != null && (changed !== code || (result.moduleType ?? type) !== type)) return changeOf(hook, result)
  }
})

/** @param {number} hook @param {any} result */
function changeOf(hook, result) {
  const { code = '', map, moduleType } = typeof result === 'string' ? /** @type {any} */ ({ code: result }) : result
  const { base, build } = session.config
  /** @param {string} file */
  const urlOf = file =>
    base === './' ? `new globalThis.URL(${JSON.stringify(path.posix.relative(build.assetsDir, file))}, import.meta.url).href` : JSON.stringify(base + file)
  return {
    hook,
    code: String(code).replace(/import\.meta\.ROLL(?:UP|DOWN)_FILE_URL_(\d+)/g, (_, reference) => urlOf(session.emitted[reference])),
    map: typeof map === 'string' ? map : map?.mappings ? JSON.stringify({ version: 3, sources: [''], names: [], ...map }) : '',
    type: moduleType,
  }
}

/** @param {Call} call @param {boolean} early @param {string} file @param {string} text @param {object} [output] */
async function transformPage(call, early, file, text, output) {
  const page = { path: `/${normalizePath(path.relative(session.config.root, file))}`, filename: normalizePath(file), ...output }
  for (const hook of session.hooks.transformIndexHtml) {
    if ((hook.order === 'pre') !== early) continue
    const result = await call.run(hook, [text, page], { id: file })
    if (typeof result === 'string') text = result || text
    else if (result) text = Array.isArray(result) ? withTags(text, result) : withTags(result.html || text, listOf(result.tags))
  }
  return text
}

export const html = served((/** @type {{ early: boolean, file: string, text: string }} */ { early, file, text }, call) => transformPage(call, early, file, text))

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
    page.source = await transformPage(call, false, file.source, String(page.source), { bundle, chunk })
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
