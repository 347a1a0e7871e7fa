// server.moduleGraph: a copy of Go's graph that plugins can read at any time. Invalidating a node tells Go.
import fs from 'node:fs'
import path from 'node:path'
import { session } from './context.mjs'

/** Takes the id out of a URL that starts with /@id/. @param {string} url */
export const unwrap = url => (url.startsWith('/@id/') ? url.slice('/@id/'.length).replace('__x00__', '\0') : url)

/** @param {string} id */
const fileOf = id => id.replace(/[?#].*$/s, '')

/** The URL by which Vite would serve a module. @param {string} id */
function urlOf(id) {
  const { root } = session.config
  if (id.startsWith(`${root}/`)) return id.slice(root.length)
  return path.isAbsolute(id) && fs.existsSync(fileOf(id)) ? path.posix.join('/@fs', id) : id
}

/** The reverse, for a module that no plugin has to resolve. @param {string} url */
export function idOfURL(url) {
  if (url.startsWith('/@fs/')) return url.slice('/@fs'.length)
  return url.startsWith('/') && !url.startsWith('/@id/') ? path.posix.join(session.config.root, url) : unwrap(url)
}

export class ModuleNode {
  /** @type {Set<ModuleNode>} */
  importers = new Set()
  /** @type {Set<ModuleNode>} */
  importedModules = new Set()
  /** @type {Set<ModuleNode>} */
  acceptedHmrDeps = new Set()
  /** @type {{ code: string, map: null } | null} Only transformRequest sets it. */
  transformResult = null
  lastHMRTimestamp = 0
  lastInvalidationTimestamp = 0

  /** @param {string} id @param {string} environment */
  constructor(id, environment) {
    this.id = id
    this.environment = environment
    this.url = urlOf(id)
    this.file = fileOf(id)
    this.type = 'js'
  }

  get meta() {
    return session.meta.get(this.id) ?? {}
  }

  get info() {
    return { id: this.id, meta: this.meta }
  }

  get clientImportedModules() {
    return this.importedModules
  }
}

export class ModuleGraph {
  /** @type {Map<string, ModuleNode>} */
  idToModuleMap = new Map()
  /** @type {Map<string, ModuleNode>} */
  urlToModuleMap = new Map()
  /** @type {Map<string, Set<ModuleNode>>} */
  fileToModulesMap = new Map()
  /** @type {ModuleGraph | undefined} Another graph, whose modules are invalidated with this one's. */
  twin
  #go
  #invalidate

  /** @param {string} environment @param {import('../../js/host.mjs').Go} go @param {(ids: string[], update: boolean) => Promise<void>} invalidate */
  constructor(environment, go, invalidate) {
    this.environment = environment
    this.#go = go
    this.#invalidate = invalidate
  }

  /** Returns the node for an id, which it makes if need be. @param {string} id */
  nodeOf(id) {
    return this.idToModuleMap.getOrInsertComputed(id, () => {
      const node = new ModuleNode(id, this.environment)
      this.urlToModuleMap.set(node.url, node)
      this.fileToModulesMap.getOrInsert(node.file, new Set()).add(node)
      return node
    })
  }

  /** @param {string} id @param {string[]} imports */
  setImports(id, imports) {
    const node = this.nodeOf(id)
    for (const imported of node.importedModules) imported.importers.delete(node)
    node.importedModules = new Set(imports.map(other => this.nodeOf(other)))
    for (const imported of node.importedModules) imported.importers.add(node)
  }

  /** @param {string} id @returns {ModuleNode | undefined} */
  getModuleById(id) {
    return this.idToModuleMap.get(id) ?? this.twin?.getModuleById(id)
  }

  /** @param {string} file @returns {Set<ModuleNode> | undefined} */
  getModulesByFile(file) {
    return this.fileToModulesMap.get(file) ?? this.twin?.getModulesByFile(file)
  }

  /** @param {string} url */
  async resolveUrl(url) {
    const id = (await this.#go.call('resolve', { specifier: unwrap(url), skip: [] }))?.id ?? url
    return [url, id, session.meta.get(id)]
  }

  /** @param {string} url */
  async getModuleByUrl(url) {
    return this.urlToModuleMap.get(url) ?? this.getModuleById((await this.resolveUrl(url))[1])
  }

  /** @param {string} url */
  async ensureEntryFromUrl(url) {
    return this.nodeOf((await this.resolveUrl(url))[1])
  }

  /** @param {string} file */
  createFileOnlyEntry(file) {
    return this.nodeOf(file)
  }

  /** @param {ModuleNode} node */
  invalidateModule(node) {
    this.#mark([node], false)
  }

  /** @param {string} file */
  onFileChange(file) {
    this.#mark([...(this.getModulesByFile(file) ?? [])], false)
  }

  invalidateAll() {
    this.#mark([...this.idToModuleMap.values(), ...(this.twin?.idToModuleMap.values() ?? [])], false)
  }

  /** Invalidates a module, and updates the pages that have it. @param {ModuleNode} node */
  reload(node) {
    node.lastHMRTimestamp = Date.now()
    return this.#mark([node], true)
  }

  /** @param {ModuleNode[]} nodes @param {boolean} update @returns {Promise<void>} */
  #mark(nodes, update) {
    for (const node of nodes) Object.assign(node, { transformResult: null, lastInvalidationTimestamp: Date.now() })
    if (this.twin) this.twin.#mark(nodes, update)
    return this.#invalidate(nodes.map(node => node.id), update)
  }
}
