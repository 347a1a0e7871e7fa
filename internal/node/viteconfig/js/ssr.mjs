// server.ssrLoadModule. Go compiles each module alone, and Node's own loader runs it under a URL that holds its version.
import { AsyncLocalStorage } from 'node:async_hooks'
import { registerHooks } from 'node:module'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import * as bridge from './bridge.mjs'
import { session } from './context.mjs'
import { unwrap } from './module-graph.mjs'

/**
 * @typedef {import('../../js/host.mjs').Go} Go
 * @typedef {{ code: string, imports: string[], files: string[] }} Compiled See devserver/ssr.go.
 * @typedef {{ url: string, compiling: Promise<void>, compiled?: Compiled, error?: unknown }} Entry
 */

/** What precedes the id in each import that Go has resolved. */
const prefix = 'esvue-ssr:'

/** @type {AsyncLocalStorage<boolean> | undefined} */
let inSSR

/** Runs an export of bridge.mjs for the environment "ssr". @param {{ name: string, args: unknown }} request @param {Go} go */
export function runHooks({ name, args }, go) {
  if (!inSSR) {
    const storage = (inSSR = new AsyncLocalStorage())
    Object.defineProperty(session, 'ssr', { get: () => storage.getStore() ?? false })
  }
  return inSSR.run(true, () => /** @type {any} */ (bridge)[name](args, go))
}

/** @param {import('./module-graph.mjs').ModuleGraph} graph @param {Go} go */
export function createRunner(graph, go) {
  /** @type {Map<string, Entry>} By id. */
  const entries = new Map()
  /** @type {Map<string, Entry>} Those that Node has not loaded yet, by URL. */
  const unloaded = new Map()
  let versions = 0

  function register() {
    process.setSourceMapsEnabled(true)
    registerHooks({
      resolve(specifier, context, next) {
        const entry = specifier.startsWith(prefix) && entries.get(specifier.slice(prefix.length))
        if (entry) return { url: entry.url, shortCircuit: true }
        return unloaded.has(specifier) ? { url: specifier, shortCircuit: true } : next(specifier, context)
      },
      load(url, context, next) {
        const entry = unloaded.get(url)
        if (!entry) return next(url, context)
        if (!entry.compiled) throw entry.error
        unloaded.delete(url)
        return { format: 'module', source: entry.compiled.code, shortCircuit: true }
      },
    })
  }

  /** @param {string} id */
  function start(id) {
    if (versions++ === 0) register()
    // Packages resolve from the URL, so a virtual module lies in the root.
    const file = path.isAbsolute(id) ? id.replace(/\?.*/s, '') : path.join(session.config.root, 'virtual')
    /** @type {Entry} */
    const entry = {
      url: `${pathToFileURL(file)}?ssr=${versions}`,
      compiling: go.call('ssrModule', id).then(
        compiled => graph.setImports(id, (entry.compiled = compiled).imports),
        error => void (entry.error = error),
      ),
    }
    unloaded.set(entry.url, entry)
    return entry
  }

  /** Node's hooks cannot wait, so all that a module may import is compiled first. @param {string} id @param {Set<string>} seen */
  async function compile(id, seen) {
    if (seen.has(id)) return
    seen.add(id)
    const entry = entries.getOrInsertComputed(id, start)
    await entry.compiling
    await Promise.all(entry.compiled?.imports.map(imported => compile(imported, seen)) ?? [])
  }

  /** Has modules, and all that imports them, run again when they are next asked for. @param {string[]} ids */
  function invalidate(ids) {
    for (const id of ids) {
      if (entries.delete(id)) invalidate([...graph.nodeOf(id).importers].map(node => node.id))
    }
  }

  return {
    invalidate,

    /** @param {string} file @param {boolean} cameOrWent Imports may lead elsewhere now. */
    invalidateFile(file, cameOrWent) {
      const isHit = (/** @type {Entry} */ { compiled }) => !compiled || compiled.files.some(read => read === file || (cameOrWent && file.startsWith(`${read}/`)))
      invalidate([...entries].filter(([, entry]) => isHit(entry)).map(([id]) => id))
    },

    /** @param {string} url */
    async load(url) {
      const found = await go.call('ssrResolve', unwrap(url))
      if (!found) throw new Error(`Failed to load url ${url}. Does the file exist?`)
      if (found.external) return import(found.id)
      await compile(found.id, new Set())
      return import(prefix + found.id)
    },
  }
}
