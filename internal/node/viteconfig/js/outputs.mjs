// The outputs that a config asks for, and the functions among their options, which render.go calls through bridge.mjs.
import path from 'node:path'
import { refuse, refuseOthers } from './allowed.mjs'
import { assetOf, session } from './context.mjs'
import { moduleInfoOf } from './graph.mjs'
import { hooksOf } from './plugins.mjs'
import { listOf, normalizePath, words } from './values.mjs'

/**
 * @typedef {import('./config.mjs').Report} Report
 * @typedef {import('./context.mjs').Call} Call
 * @typedef {Record<string, any>} Output Rollup's output options.
 */

/** @type {Record<string, string>} */
const formats = { es: 'es', esm: 'es', module: 'es', cjs: 'cjs', commonjs: 'cjs', iife: 'iife', umd: 'umd' }

export const addonNames = words('banner intro outro footer postBanner postFooter')

/** @param {any} config */
export function inputOf({ build: { rollupOptions, lib, ssr }, input }) {
  if (lib) return rollupOptions.input ?? lib.entry ?? input
  return typeof ssr === 'string' ? ssr : (rollupOptions.input ?? input)
}

/** Runs the plugins' options hooks, and keeps in the config what they change. @param {any} config @param {any[]} plugins @param {Call} call */
export async function settleInputOptions(config, plugins, call) {
  const hooks = hooksOf(plugins, 'options')
  if (!hooks.length) return
  const { output, ...own } = config.build.rollupOptions
  const input = inputOf(config) ?? path.join(config.root, 'index.html')
  let options = { ...own, input, plugins: [...plugins] }
  for (const hook of hooks) options = (await call.run(hook, [options])) ?? options
  if (session.serve) return
  plugins.push(...listOf(options.plugins).flat(Infinity).filter(plugin => plugin && !plugins.includes(plugin)))
  if (options.input !== input && typeof config.build.ssr === 'string') config.build.ssr = true
  config.build.rollupOptions = config.build.rolldownOptions = { ...options, output, plugins: own.plugins }
}

/** Lists the app's outputs, and last that of its workers. @param {any} config @returns {Output[]} */
export function listOutputs(config) {
  const { root, build, worker } = config
  const { output = {} } = build.rollupOptions
  const entry = inputOf(config)
  const hasSeveralEntries = Object(entry) === entry && Object.keys(entry).length > 1
  const libraryFormats = build.lib && (build.lib.formats ?? (hasSeveralEntries ? ['es', 'cjs'] : ['es', 'umd']))
  const given = Array.isArray(output) ? output : libraryFormats ? libraryFormats.map((/** @type {string} */ format) => ({ ...output, format })) : [output]
  const outputs = (given.length ? given : [{}]).map((/** @type {Output} */ own) => {
    const { fileName, name } = build.lib || {}
    const format = own.format ?? 'es'
    const entryFileNames = typeof fileName === 'function' ? (/** @type {any} */ chunk) => fileName(format, chunk.name) : undefined
    return { name, entryFileNames, sourcemap: build.sourcemap, ...own, format, dir: path.resolve(root, own.dir ?? build.outDir) }
  })
  return [...outputs, { ...listOf(worker.rollupOptions.output)[0], format: worker.format, dir: outputs[0].dir, isWorker: true }]
}

/** The hooks of one name for an output: those of all plugins, but for other outputs' own. @param {number} index @param {string} name */
export function outputHooks(index, name) {
  const { isWorker, plugins } = session.outputs[index]
  const isOthers = (/** @type {any} */ plugin) => session.outputs.some(other => listOf(other.plugins).includes(plugin)) && !listOf(plugins).includes(plugin)
  return (session.hooks[isWorker ? `worker.${name}` : name] ?? []).filter(hook => !isOthers(hook.plugin))
}

/** @param {Call} call */
export async function settleOutputOptions(call) {
  for (const index of session.outputs.keys()) {
    for (const hook of outputHooks(index, 'outputOptions')) {
      const options = session.outputs[index]
      session.outputs[index] = { ...((await call.run(hook, [options])) ?? options), isWorker: options.isWorker }
    }
  }
}

/** @param {Output} output @param {Report} report */
export function checkOutput(output, report) {
  const section = `${output.isWorker ? 'worker' : 'build'}.rollupOptions.output`
  const applied = `isWorker dir format plugins entryFileNames chunkFileNames assetFileNames sanitizeFileName hashCharacters name extend globals paths
    exports esModule strict amd inlineDynamicImports manualChunks codeSplitting advancedChunks preserveModules preserveModulesRoot virtualDirname
    minify keepNames legalComments comments minifyInternalExports sourcemap sourcemapExcludeSources sourcemapIgnoreList sourcemapPathTransform
    sourcemapBaseUrl sourcemapDebugIds ${addonNames.join(' ')}`
  // Modules always run in order, and the others only choose among ways to write the same program.
  const noEffect = `strictExecutionOrder topLevelVar compact generatedCode hoistTransitiveImports interop externalLiveBindings polyfillRequire
    dynamicImportInCjs experimentalMinChunkSize freeze indent`
  refuseOthers(report, section, output, `${applied} ${noEffect}`)
  refuseOthers(report, `${section}.amd`, output.amd, 'id')
  refuse(report, { [`${section}.format "${output.format}"`]: !formats[output.format] })
  for (const group of groupsOf(output)) {
    refuseOthers(report, `${section}.codeSplitting.groups`, group, `name test priority includeDependenciesRecursively minShareCount minSize maxSize
      minModuleSize maxModuleSize tags entriesAware entriesAwareMergeThreshold debugName`)
    if (group.entriesAwareMergeThreshold) report.warnings.push("entriesAwareMergeThreshold is not applied: a group's small chunks stay apart")
  }
}

/** @param {Output} output @returns {any[]} */
function groupsOf({ codeSplitting, advancedChunks, manualChunks }) {
  const { groups, ...shared } = [codeSplitting, advancedChunks].find(options => options?.groups) ?? {}
  if (groups) return groups.map((/** @type {any} */ group) => ({ ...shared, ...group }))
  if (typeof manualChunks === 'function') return [{ name: manualChunks }]
  return Object.entries(manualChunks ?? {}).map(([name, specifiers]) => ({ name, test: listOf(specifiers) }))
}

/** Describes an output for Go's Output. @param {Output} output @param {number} index */
export function describeOutput(output, index) {
  const { dir, name, extend, exports, esModule, preserveModules, preserveModulesRoot, virtualDirname, hashCharacters, minify } = output
  const textOf = (/** @type {unknown} */ pattern) => (typeof pattern === 'string' ? pattern : '')
  const isFunction = (/** @type {string} */ key) => typeof output[key] === 'function'
  const sanitizes = output.sanitizeFileName === false || isFunction('sanitizeFileName')
  return {
    index, dir, name, extend, exports, preserveModules, preserveModulesRoot, virtualDirname, hashCharacters,
    format: formats[output.format],
    entryNames: textOf(output.entryFileNames),
    chunkNames: textOf(output.chunkFileNames),
    assetNames: textOf(output.assetFileNames),
    esModule: typeof esModule === 'boolean' ? esModule : null,
    noStrict: output.strict === false,
    amdID: output.amd?.id,
    inline: Boolean(output.inlineDynamicImports || output.codeSplitting === false),
    minify: minify == null ? null : minify !== false && minify !== 'dce-only',
    shortExports: output.minifyInternalExports,
    groups: groupsOf(output).map(({ name: _name, test: _test, includeDependenciesRecursively, tags, entriesAware, ...limits }) => ({
      ...Object.fromEntries(Object.entries(limits).filter(([, limit]) => Number.isFinite(limit))),
      leaveDependencies: includeDependenciesRecursively === false,
      onlyInitial: listOf(tags).includes('$initial'),
      entriesAware,
    })),
    sourcemapBaseURL: output.sourcemapBaseUrl,
    sourcemapDebugIDs: output.sourcemapDebugIds,
    asks: {
      chunkNames: isFunction('entryFileNames') || isFunction('chunkFileNames') || sanitizes,
      assetNames: isFunction('assetFileNames') || sanitizes,
      addons: addonNames.some(key => output[key] || outputHooks(index, key).length),
      externals: Boolean(output.globals || output.paths),
      sources: Boolean(output.sourcemapPathTransform) || output.sourcemapIgnoreList != null,
    },
  }
}

/** @param {Output} output @param {string} key @param {any} facts @param {string} name */
function nameBy(output, key, facts, name) {
  const { [key]: pattern, sanitizeFileName: sanitize } = output
  return {
    pattern: typeof pattern === 'function' ? pattern(facts) : '',
    name: sanitize === false ? name : typeof sanitize === 'function' ? sanitize(name) : '',
  }
}

/** @param {Output} output @param {any[]} chunks */
export const nameChunks = (output, chunks) =>
  chunks.map(chunk => nameBy(output, chunk.isEntry || output.preserveModules ? 'entryFileNames' : 'chunkFileNames', { ...chunk, type: 'chunk' }, chunk.name))

/** @param {Output} output @param {{ name: string, source: string | Uint8Array, originalFileName?: string }} asset */
export const nameAsset = (output, { name, source, originalFileName }) => nameBy(output, 'assetFileNames', assetOf('', source, name, originalFileName), name)

/** Gives, for each group, the name of each module's chunk. @param {Output} output @param {string[]} ids @param {Call} call */
export async function nameGroups(output, ids, call) {
  const context = { getModuleInfo: (/** @type {string} */ id) => moduleInfoOf(call, id), getModuleIds: () => ids.values() }
  const importer = normalizePath(path.join(session.config.root, 'index.html'))
  const resolve = async (/** @type {string} */ specifier) => (await call.go.call('resolve', { specifier, importer, skip: [] }))?.id
  return Promise.all(
    groupsOf(output).map(async ({ name, test = () => true }) => {
      const listed = Array.isArray(test) && (await Promise.all(test.map(resolve)))
      const matches = (/** @type {string} */ id) => (listed ? listed.includes(id) : typeof test === 'function' ? test(id) : id.search(test) >= 0)
      return ids.map(id => (matches(id) && (typeof name === 'function' ? name(id, context) : name)) || '')
    }),
  )
}

/** @param {unknown} option A table or a function. @param {string} id */
const lookUp = (option, id) => (typeof option === 'function' ? option(id) : Object(option)[id]) ?? ''

/** @param {Output} output @param {string[]} ids */
export const describeExternals = ({ globals, paths, format }, ids) =>
  ids.map(id => ({ global: format === 'iife' || format === 'umd' ? lookUp(globals, id) : '', path: lookUp(paths, id) }))

/** @param {Output} output @param {{ file: string, sources: string[] }} map */
export function describeSources({ sourcemapPathTransform: transform, sourcemapIgnoreList: ignore = /node_modules/, dir }, { file, sources }) {
  const mapPath = path.join(dir, file)
  return sources.map(source => ({
    name: transform?.(source, mapPath) ?? source,
    ignored: Boolean(typeof ignore === 'function' ? ignore(source, mapPath) : typeof ignore === 'boolean' ? ignore : source.search(ignore) >= 0),
  }))
}
