// A build's output, as Rollup shows it to plugins.
import { isUtf8 } from 'node:buffer'
import fs from 'node:fs'
import path from 'node:path'
import { assetOf, session } from './context.mjs'
import { normalizePath } from './values.mjs'

/**
 * @typedef {object} File See plugins.go.
 * @property {string} path
 * @property {string | null} contents In base64.
 * @property {string} name
 * @property {string} source
 * @property {boolean} streamed
 * @property {boolean} isPage
 * @property {boolean} isChunk
 * @property {boolean} isEntry
 * @property {boolean} isDynamicEntry
 * @property {string[]} [imports]
 * @property {string[]} [dynamicImports]
 * @property {string[]} [css]
 * @property {Record<string, number>} [modules]
 */

/** @typedef {Record<string, { imports?: string[], dynamicImports?: string[] }>} Modules */

/** The large assets whose source no plugin has set, and so are as on disk. @type {WeakSet<object>} */
const unchanged = new WeakSet()

/** Leaves a large asset on disk until a plugin asks for its source. @param {any} asset @param {string} file */
function readOnDemand(asset, file) {
  /** @type {unknown} */
  let source
  unchanged.add(asset)
  return Object.defineProperty(asset, 'source', {
    get: () => (source ??= fs.readFileSync(file)),
    set(value) {
      unchanged.delete(asset)
      source = value
    },
  })
}

/** @param {File} file */
export function entryOf({ path: fileName, contents, name, source, streamed, isChunk, isEntry, isDynamicEntry, imports = [], dynamicImports = [], css, modules = {} }) {
  const bytes = Buffer.from(contents ?? '', 'base64')
  if (!isChunk) {
    const original = source && normalizePath(path.relative(session.config.root, source))
    if (streamed) return readOnDemand(assetOf(fileName, bytes, name, original), source)
    return assetOf(fileName, /\.(html|css|map|json)$/.test(fileName) && isUtf8(bytes) ? bytes.toString() : bytes, name, original)
  }
  /** esbuild says how long each module's part is, but not where it is. @param {number} size */
  const partOf = size => ({
    renderedLength: size,
    renderedExports: [],
    get code() {
      return ' '.repeat(size)
    },
  })
  return {
    type: 'chunk', fileName, name, isEntry, isDynamicEntry, imports, dynamicImports,
    code: bytes.toString(),
    map: null,
    facadeModuleId: source ? normalizePath(source) : null,
    exports: [],
    moduleIds: Object.keys(modules),
    modules: Object.fromEntries(Object.entries(modules).map(([id, size]) => [id, partOf(size)])),
    viteMetadata: { importedCss: new Set(css), importedAssets: new Set() },
  }
}

/** Gives what this.getModuleInfo returns, by id. @param {Modules} modules @param {File[]} files */
export function graphOf(modules, files) {
  /** @type {Map<string, any>} */
  const graph = new Map()
  /** @param {string} id */
  function infoOf(id) {
    if (!graph.has(id)) {
      graph.set(id, { id, isEntry: false, isExternal: false, importedIds: [], dynamicallyImportedIds: [], importers: [], dynamicImporters: [], meta: {} })
    }
    return graph.get(id)
  }
  for (const [id, { imports = [], dynamicImports = [] }] of Object.entries(modules)) {
    Object.assign(infoOf(id), { importedIds: imports, dynamicallyImportedIds: dynamicImports })
    for (const imported of imports) infoOf(imported).importers.push(id)
    for (const imported of dynamicImports) infoOf(imported).dynamicImporters.push(id)
  }
  for (const { source, isEntry } of files) if (source) infoOf(normalizePath(source)).isEntry ||= isEntry
  return graph
}

/** @param {File[]} files @param {Record<string, any>} bundle The same, after the plugins. */
export function editsOf(files, bundle) {
  const before = new Map(files.map(file => [file.path, file.contents ?? '']))
  /** @param {any} entry */
  const contentsOf = entry => (unchanged.has(entry) && before.has(entry.fileName) ? '' : Buffer.from(entry.code ?? entry.source).toString('base64'))
  const after = new Map(Object.values(bundle).map(entry => [entry.fileName, contentsOf(entry)]))
  return {
    written: [...after].filter(([name, contents]) => before.get(name) !== contents).map(([name, contents]) => ({ path: name, contents })),
    removed: Object.fromEntries([...before.keys()].filter(name => !after.has(name)).map(name => [name, true])),
  }
}
