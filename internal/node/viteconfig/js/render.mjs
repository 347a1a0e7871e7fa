// Runs the hooks that work on chunks before they have their hashes.
import { session } from './context.mjs'
import { chunkOf } from './output.mjs'
import { addonNames, outputHooks } from './outputs.mjs'
import { mapsOf } from './modules.mjs'
import { passes } from './values.mjs'

/**
 * @typedef {import('./context.mjs').Call} Call
 * @typedef {import('./output.mjs').Chunk} Chunk
 */

/** Gives each chunk's banner and its kin, from the options and the plugins. @param {Call} call @param {Chunk[]} chunks */
export async function addonsOf(call, chunks) {
  const output = session.outputs[session.output]
  /** @param {string} name @param {object} chunk */
  async function textOf(name, chunk) {
    const texts = [typeof output[name] === 'function' ? await output[name](chunk) : output[name]]
    for (const hook of outputHooks(session.output, name)) texts.push(typeof hook.handler === 'function' ? await call.run(hook, [chunk]) : hook.handler)
    return [name, texts.filter(Boolean).join('\n')]
  }
  const all = []
  for (const chunk of chunks) all.push(Object.fromEntries(await Promise.all(addonNames.map(name => textOf(name, chunkOf(call, chunk))))))
  return all
}

/** Whether a hook runs after Vite has made the chunks' CSS files. @param {import('./plugins.mjs').Hook} hook */
const isLate = ({ order, plugin }) => (order ?? plugin.enforce) === 'post'

/**
 * Runs the renderChunk hooks that come before the CSS files are made, or else the others.
 * @param {Call} call @param {{ chunks: (Chunk & { code: string })[], late: boolean, wantsMap: boolean }} args
 */
export function renderChunks(call, { chunks, late, wantsMap }) {
  const hooks = outputHooks(session.output, 'renderChunk').filter(hook => isLate(hook) === late)
  const meta = { chunks: Object.fromEntries(chunks.map(({ code: _, ...chunk }) => [chunk.fileName, chunkOf(call, chunk)])) }
  return Promise.all(
    chunks.map(async ({ fileName, code: original }) => {
      const chunk = meta.chunks[fileName]
      const maps = []
      let code = original
      for (const hook of hooks) {
        if (!passes(hook.filter?.code, code)) continue
        const result = await call.run(hook, [code, chunk, session.outputs[session.output], meta])
        const changed = String((typeof result === 'string' ? result : result?.code) ?? code)
        if (wantsMap && changed !== code) maps.push(...mapsOf(result))
        code = changed
      }
      // A plugin gives a chunk CSS by passing it to "vite:css-post" under an id, which it adds to the chunk's modules.
      const ids = Object.keys(chunk.modules)
      const sheets = Object.fromEntries(ids.filter(id => session.sheets.has(id)).map(id => [id, session.sheets.get(id)]))
      return { code: code === original ? null : code, maps, sheets, order: Object.keys(sheets).length ? ids : [] }
    }),
  )
}

/** @param {Call} call @param {Chunk[]} chunks */
export async function saltsOf(call, chunks) {
  const salts = []
  for (const chunk of chunks) {
    let salt = ''
    for (const hook of outputHooks(session.output, 'augmentChunkHash')) salt += (await call.run(hook, [chunkOf(call, chunk)])) ?? ''
    salts.push(salt)
  }
  return salts
}
