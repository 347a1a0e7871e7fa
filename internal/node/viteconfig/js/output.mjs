// A build's output, as Rollup shows it to plugins.
import { isUtf8 } from 'node:buffer'
import fs from 'node:fs'
import path from 'node:path'
import { assetOf, session } from './context.mjs'
import { normalizePath } from './values.mjs'

/**
 * @typedef {import('./context.mjs').Call} Call
 *
 * @typedef {object} Chunk See render.go. It has more, which plugins get as it is.
 * @property {string} fileName
 * @property {string} preliminaryFileName
 * @property {string[]} moduleIds
 * @property {number[] | null} sizes Of each module's code, once that is rendered.
 * @property {string[]} css
 * @property {string[]} assets
 *
 * @typedef {object} File See output.go.
 * @property {string} path
 * @property {string | null} contents In base64.
 * @property {string} name
 * @property {string} source
 * @property {boolean} streamed
 * @property {boolean} isPage
 * @property {Chunk} [chunk]
 * @property {string} [map]
 */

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

/** A module's code stays with Go until a plugin asks for it. @param {Call} call @param {Chunk} chunk @returns {any} */
export function chunkOf({ go }, { sizes, css, assets, ...chunk }) {
  const { output } = session
  /** @param {string} id @param {number} place */
  const moduleOf = (id, place) => ({
    renderedLength: sizes?.[place] ?? 0,
    renderedExports: [],
    get code() {
      return go.callSync('renderedCode', { output, chunk: chunk.preliminaryFileName, id }) || null
    },
  })
  return {
    ...chunk,
    type: 'chunk',
    modules: Object.fromEntries(chunk.moduleIds.map((id, place) => [id, moduleOf(id, place)])),
    viteMetadata: { importedCss: new Set(css), importedAssets: new Set(assets) },
  }
}

/** @param {Call} call @param {File} file */
export function entryOf(call, { path: fileName, contents, name, source, streamed, chunk, map }) {
  const bytes = Buffer.from(contents ?? '', 'base64')
  if (chunk) {
    const parsed = map ? Object.defineProperty(JSON.parse(map), 'toString', { value: () => map }) : null
    return { ...chunkOf(call, chunk), code: bytes.toString(), map: parsed, sourcemapFileName: map ? `${fileName}.map` : null }
  }
  const original = source && normalizePath(path.relative(session.config.root, source))
  if (streamed) return readOnDemand(assetOf(fileName, bytes, name, original), source)
  return assetOf(fileName, /\.(html|css|map|json|js)$/.test(fileName) && isUtf8(bytes) ? bytes.toString() : bytes, name, original)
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
