// Runs a config, and resolves it as far as plugins and settings.mjs need.
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { keep } from '../../js/handles.mjs'
import { runProgram } from '../../js/load.mjs'
import { Call, session } from './context.mjs'
import { listOutputs, settleInputOptions, settleOutputOptions } from './outputs.mjs'
import { checkHooks, choose, describe, flatten, forEnvironment, hooksOf, listHooks } from './plugins.mjs'
import { bundlerOptions, withDefaults } from './resolved.mjs'
import { settingsOf } from './settings.mjs'
import { installStandIns } from './stand-ins.mjs'
import { addedEnv, isRecord, listOf, merge, patternOf } from './values.mjs'
import { withNodeTransforms } from './vue.mjs'

/**
 * @typedef {import('../../js/host.mjs').Go} Go
 * @typedef {{ warnings: string[], refusals: string[] }} Report
 * @typedef {object} Request
 * @property {import('../../js/load.mjs').Program} program
 * @property {boolean} serve
 * @property {boolean} preview
 * @property {boolean} ssr
 * @property {string} mode
 * @property {{ base?: string, outDir?: string, publicDir?: string, sourcemap?: boolean, entries?: boolean, lib?: object }} overrides
 * @property {string[]} skip
 * @property {string[]} defaultTargets
 */

/** @param {Request} request @param {Go} go */
export async function load(request, go) {
  const { program, serve, ssr, overrides, skip, defaultTargets } = request
  const usual = serve && !request.preview ? 'development' : 'production'
  const givenNodeEnv = process.env.NODE_ENV
  process.env.NODE_ENV ||= usual
  installStandIns(program.path, go)
  if (serve) session.recordingReads = (await import('./reads.mjs')).noticeReads()
  Object.assign(session, { ssr, serve, defaultTargets, viteVersion: viteVersion(program.path) })

  return runProgram(program, async exported => {
    const env = { mode: request.mode || usual, command: serve ? 'serve' : 'build', isSsrBuild: ssr, isPreview: request.preview }
    /** @type {any} */
    let config = await (typeof exported === 'function' ? exported(env) : exported)
    if (!isRecord(config)) throw new Error('the config must export an object, or a function that returns one')
    env.mode = request.mode || config.mode || usual
    const { outDir, sourcemap, lib, entries = false, ...top } = overrides
    config = merge(config, { ...top, build: merge({}, { outDir, sourcemap: config.build?.sourcemap || sourcemap }) })
    if (lib) config.build.lib = { ...config.build.lib, ...Object.fromEntries(Object.entries(lib).filter(([, value]) => value != null)) }

    const call = new Call(go)
    const chosen = choose(await flatten(config.plugins), config, env, skip)
    config = await configure(config, chosen, env, call, !serve && !entries)
    if (!serve) chosen.push(...choose(await flatten(bundlerOptions(config.build).plugins), config, env, skip))

    /** @param {string} dir @param {string[]} prefixes */
    const loadEnv = (dir, prefixes) => go.callSync('loadEnv', { mode: env.mode, dir, prefixes, added: addedEnv() })
    const resolved = (session.config = withDefaults(config, chosen, env, program.path, go))
    const ofFiles = go.callSync('loadEnv', { mode: env.mode, dir: resolved.envDir, prefixes: ['NODE_ENV'] })
    if (!givenNodeEnv && ofFiles.NODE_ENV === 'development') process.env.NODE_ENV = 'development'
    const isProduction = (resolved.isProduction = process.env.NODE_ENV === 'production')
    const prefixes = listOf(config.envPrefix ?? 'VITE_')
    const known = { ...loadEnv(resolved.envDir, prefixes), BASE_URL: resolved.rawBase, MODE: env.mode, DEV: !isProduction, PROD: isProduction }
    resolved.env = { ...known }
    await Promise.all(hooksOf(chosen, 'configResolved').map(hook => call.run(hook, [resolved])))

    /** @type {Report} */
    const report = { warnings: call.warnings.map(({ message }) => message), refusals: [] }
    if (request.preview) (await import('./preview.mjs')).usePreviewSettings(resolved, config, report)
    const plugins = await forEnvironment(withNodeTransforms(resolved.plugins, resolved), call.environment)
    await settleInputOptions(resolved, plugins, call)
    session.outputs = listOutputs(entries ? { ...resolved, build: { ...resolved.build, lib: false } } : resolved)
    if (!serve) plugins.push(...new Set(await flatten(session.outputs.filter(output => !output.isWorker).map(output => output.plugins))))
    const workerPlugins = serve ? [] : await pluginsOfWorkers(resolved, env, skip, call)
    checkHooks([...plugins, ...workerPlugins], serve, report)
    if (report.refusals.length) return report // what such a plugin set in the config would only confuse
    session.hooks = listHooks(plugins, workerPlugins, resolved)
    if (!serve) await settleOutputOptions(call)
    const hooks = Object.fromEntries(Object.entries(session.hooks).map(([name, list]) => [name, list.map(hook => describe(hook, plugins))]))
    const added = Object.entries(resolved.env).filter(([name, value]) => value !== known[name])
    const variables = Object.fromEntries(added.map(([name, value]) => [`import.meta.env.${name}`, JSON.stringify(value)]))
    return { settings: settingsOf(resolved, config, { variables, entries, ownOutDir: !outDir }, report), hooks, external: externalOf(resolved), ...report }
  })
}

/**
 * Runs the hooks that change the config.
 * @param {any} config @param {any[]} plugins @param {any} env @param {Call} call
 * @param {boolean} [mayBeSSR] Whether it is left to the config if the build is for a server.
 */
async function configure(config, plugins, env, call, mayBeSSR) {
  const noticeSSR = () => void (mayBeSSR && config.build?.ssr && (session.ssr = env.isSsrBuild = true))
  noticeSSR()
  for (const hook of hooksOf(plugins, 'config')) {
    const changes = await call.run(hook, [config, env])
    if (changes && changes !== config) config = merge(config, changes)
  }
  noticeSSR()
  const { name } = call.environment
  let own = config.environments?.[name] ?? {}
  for (const hook of hooksOf(plugins, 'configEnvironment')) own = merge(own, await call.run(hook, [name, own, env]))
  return merge(config, own)
}

/** Workers are bundled with plugins of their own, which see a config of their own. @param {any} config @param {any} env @param {string[]} skip @param {Call} call */
async function pluginsOfWorkers(config, env, skip, call) {
  const { plugins, rolldownOptions } = config.worker
  const chosen = choose(await flatten([typeof plugins === 'function' ? plugins() : plugins, rolldownOptions.plugins]), config, env, skip)
  const own = await configure({ ...config, plugins: chosen, isWorker: true, mainConfig: config, environments: {} }, chosen, env, call)
  await Promise.all(hooksOf(chosen, 'configResolved').map(hook => call.run(hook, [own])))
  return forEnvironment(chosen, call.environment)
}

/** Describes the "external" option for Go. @param {any} config */
function externalOf({ command, build }) {
  const external = command === 'build' ? build.rollupOptions.external : []
  if (typeof external === 'function') return { function: keep(async (/** @type {unknown[]} */ ...args) => Boolean(await external(...args))) }
  const isText = (/** @type {unknown} */ pattern) => typeof pattern === 'string'
  return { ids: listOf(external).filter(isText), patterns: listOf(external).filter(pattern => !isText(pattern)).map(patternOf) }
}

/** Plugins choose by Vite's version what they can use. @param {string} file */
function viteVersion(file) {
  const manifests = (createRequire(file).resolve.paths('vite') ?? []).map(folder => path.join(folder, 'vite', 'package.json'))
  const found = manifests.find(manifest => fs.existsSync(manifest))
  return found ? JSON.parse(fs.readFileSync(found, 'utf8')).version : '8.0.0'
}
