// What a hook gets as `this`.
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { placed, traced } from '../../js/load.mjs'
import { measure } from '../../js/timings.mjs'
import { emitFile, getFileName, setAssetSource } from './emit.mjs'
import { graphOf, moduleInfoOf } from './graph.mjs'

/**
 * @typedef {import('./plugins.mjs').Hook} Hook
 * @typedef {{ id?: string, code?: string, skip?: number[] }} Subject What a hook is working on, and the plugins that wait for it.
 */

/** The loaded config, and the state of the current build. */
export const session = {
  /** @type {any} */
  config: undefined,
  /** @type {Record<string, Hook[]>} */
  hooks: {},
  ssr: false,
  serve: false,
  viteVersion: '',
  /** @type {string[]} */
  defaultTargets: [],
  /** @type {Map<string, string>} The CSS that plugins have handed to "vite:css-post", by id. */
  sheets: new Map(),
  /** @type {<T>(files: string[], work: () => T) => T} For a development server, see reads.mjs. */
  recordingReads: (_, work) => work(),
  /** @type {any} A development server's ViteDevServer, if a plugin may ask for it. See dev-server.mjs. */
  server: undefined,
  /** @type {Record<string, any>} Its environments, by name. */
  environments: {},

  /** @type {import('./outputs.mjs').Output[]} */
  outputs: [],
  /** The place of the output that is being made. */
  output: 0,
  /** Whether all modules are loaded, and whether the first output has been started. */
  loaded: false,
  rendering: false,
  /** @type {Record<string, any>[]} For each output that has been generated, its files by path. */
  bundles: [],
  /** @type {import('./emit.mjs').Emitted[]} By reference. */
  emitted: [],
  /** @type {Map<string, any> | undefined} See graph.mjs. */
  modules: undefined,
  /** @type {Map<string, boolean>} What hooks have said of modules' side effects, by id. */
  sideEffects: new Map(),
  /** @type {Map<string, object>} What hooks have noted on modules, by id. */
  meta: new Map(),
}

/** @param {string} fileName @param {string | Uint8Array} source @param {string} [name] @param {string} [original] */
export const assetOf = (fileName, source, name, original) => ({
  type: 'asset', fileName, source, name,
  names: name ? [name] : [],
  originalFileName: original || null,
  originalFileNames: original ? [original] : [],
})

/** One call from Go: it runs hooks, and gathers what they say. */
export class Call {
  /** @type {{ message: string, file?: string, line?: number, column?: number }[]} */
  warnings = []
  /** @type {string[]} */
  watch = []

  /** @param {import('../../js/host.mjs').Go} go */
  constructor(go) {
    this.go = go
  }

  get environment() {
    const { config, ssr, serve } = session
    return session.environments[ssr ? 'ssr' : 'client'] ?? {
      name: ssr ? 'ssr' : 'client',
      mode: serve ? 'dev' : 'build',
      config: config && Object.create(config, { consumer: { value: ssr ? 'server' : 'client' } }),
      logger: config?.logger,
      getTopLevelConfig: () => config,
    }
  }

  /** @param {Hook} hook @param {unknown[]} args @param {Subject} [subject] */
  async run(hook, args, subject = {}) {
    try {
      return await measure('plugin', hook.plugin.name, () => hook.handler.apply(this.#contextOf(hook, subject), args))
    } catch (thrown) {
      throw problemOf(thrown, hook, subject)
    }
  }

  /** @param {Hook} hook @param {Subject} subject */
  #contextOf(hook, subject) {
    /** @param {string} what @returns {never} */
    function refuse(what) {
      throw new Error(`${what} is not supported. To build without the plugin, pass --skip-plugin=${hook.plugin.name}`)
    }
    const infoOf = (/** @type {string} */ id) => moduleInfoOf(this, id)
    /** @param {any} problem @param {unknown} position */
    const at = (problem, position) => Object.assign(typeof problem === 'string' ? new Error(problem) : problem, { position })
    return {
      meta: { rollupVersion: '4.0.0', viteVersion: session.viteVersion, watchMode: session.serve },
      fs: fs.promises,
      environment: this.environment,
      /** @param {string} specifier @param {string} [importer] @param {{ skipSelf?: boolean, kind?: string, custom?: object }} [options] */
      resolve: (specifier, importer, { skipSelf = true, kind, custom } = {}) =>
        this.go.call('resolve', { specifier, importer, kind, custom, skip: [...(subject.skip ?? []), ...(skipSelf ? [hook.place] : [])] }),
      addWatchFile: (/** @type {string} */ file) => {
        // What buildStart reads is as good as config to a development server, unless the plugin follows changes itself.
        const follows = hook.name === 'buildStart' && ['configureServer', 'watchChange', 'hotUpdate', 'handleHotUpdate'].some(name => hook.plugin[name])
        if (follows && session.server) session.server.watcher.add(path.resolve(session.config.root, file))
        else this.watch.push(path.resolve(session.config.root, file))
      },
      getWatchFiles: () => [...this.watch],
      emitFile: (/** @type {any} */ file) => emitFile(this, file),
      getFileName: (/** @type {string} */ reference) => getFileName(this, reference),
      setAssetSource: (/** @type {string} */ reference, /** @type {string} */ source) => setAssetSource(this, reference, source),
      parse,
      getModuleInfo: (/** @type {string} */ id) => infoOf(id),
      getModuleIds: () => (graphOf(this) ?? refuse('listing the modules while they are loading')).keys(),
      load: async (/** @type {{ id: string }} */ { id }) => {
        const code = await this.go.call('load', id)
        return { ...infoOf(id), code }
      },
      getCombinedSourcemap: () => refuse('this.getCombinedSourcemap'),
      debug() {},
      info: (/** @type {any} */ note) => session.config?.logger.info(`${hook.plugin.name}: ${note.message ?? note}`),
      /** @param {any} warning @param {unknown} position */
      warn: (warning, position) => {
        const { message, place } = problemOf(at(typeof warning === 'function' ? warning() : warning, position), hook, subject)
        this.warnings.push({ message, ...place })
      },
      /** @param {any} error @param {unknown} position */
      error(error, position) {
        throw at(error, position)
      },
    }
  }
}

/** Names the plugin in an error, and finds its place. @param {any} thrown @param {Hook} hook @param {Subject} subject */
function problemOf(thrown, hook, { id, code }) {
  const [file] = String(thrown?.loc?.file ?? thrown?.id ?? id ?? '').split('?')
  let at = thrown?.position ?? thrown?.loc
  if (typeof at === 'number') {
    const lines = (code ?? '').slice(0, at).split('\n')
    at = { line: lines.length, column: lines.at(-1)?.length }
  }
  const message = `plugin "${hook.plugin.name}", in ${hook.name}: ${thrown?.message ?? thrown}`
  if (at?.line && path.isAbsolute(file)) return placed({ message }, file, Number(at.line), Number(at.column) || 0)
  return traced({ message: file ? `${message} (for ${file.replace('\0', '')})` : message, stack: thrown?.stack })
}

/** Gives an ESTree, from the parser that comes with Vue. @param {string} code @param {{ lang?: string, jsx?: boolean }} [options] */
function parse(code, { lang = 'js', jsx = lang.endsWith('x') } = {}) {
  const plugins = [['estree', { classFeatures: true }], ...(jsx ? ['jsx'] : []), ...(lang.startsWith('ts') ? ['typescript'] : [])]
  const { babelParse } = createRequire(session.config.configFile)('vue/compiler-sfc')
  return babelParse(code, { sourceType: 'module', allowReturnOutsideFunction: true, createImportExpressions: true, plugins }).program
}
