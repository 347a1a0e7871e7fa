// The module graph, as Rollup shows it to plugins. Go sends it only when one of them asks.
import { session } from './context.mjs'

/** @typedef {import('./context.mjs').Call} Call */

/** Gives each module's information by its id, or nothing while modules are loading. @param {Call} call */
export function graphOf(call) {
  if (session.modules || !session.loaded) return session.modules
  /** @type {Map<string, any>} */
  const graph = new Map()
  const { go } = call
  for (const module of go.callSync('modules', session.output)) {
    const { id } = module
    if (!session.meta.has(id)) session.meta.set(id, {})
    graph.set(id, {
      ...module,
      importers: [],
      dynamicImporters: [],
      meta: session.meta.get(id),
      get code() {
        return module.isExternal ? null : go.callSync('moduleCode', { output: session.output, id })
      },
    })
  }
  for (const { id, importedIds, dynamicallyImportedIds } of graph.values()) {
    for (const imported of importedIds) graph.get(imported)?.importers.push(id)
    for (const imported of dynamicallyImportedIds) graph.get(imported)?.dynamicImporters.push(id)
  }
  return (session.modules = graph)
}

/** Until all modules are loaded, only what hooks have noted on one is known. @param {Call} call @param {string} id */
export function moduleInfoOf(call, id) {
  const graph = graphOf(call)
  if (graph) return graph.get(id) ?? null
  if (!session.meta.has(id)) session.meta.set(id, {})
  return { id, meta: session.meta.get(id), importers: [], dynamicImporters: [], importedIds: [], dynamicallyImportedIds: [] }
}
