// Runs the hooks that resolve, load and transform one module. Go has matched their filters of ids.
import { session } from './context.mjs'
import { withFileURLs } from './emit.mjs'
import { listOf, passes } from './values.mjs'

/**
 * @typedef {import('./context.mjs').Call} Call
 * @typedef {{ list: string, hooks: number[], id: string, code?: string, type?: string, wantsMap?: boolean }} ModuleCall See modules.go.
 * @typedef {object} ResolveCall See resolve.go.
 * @property {string} list
 * @property {number[]} hooks
 * @property {string} specifier
 * @property {string} importer
 * @property {string} kind
 * @property {number[] | null} skip
 * @property {object} [custom]
 */

/** @param {{ list: string, hooks: number[] }} args */
const hooksIn = ({ list, hooks }) => hooks.map(place => session.hooks[list][place])

/** Keeps what a hook wants others to know of a module. @param {string} id @param {any} result */
function keepMeta(id, result) {
  if (result?.meta) session.meta.set(id, Object.assign(session.meta.get(id) ?? {}, result.meta))
  if (result?.moduleSideEffects != null) session.sideEffects.set(id, Boolean(result.moduleSideEffects))
}

/** @param {Call} call @param {ResolveCall} args */
export async function resolveWith(call, args) {
  const { specifier, importer, kind, custom = {}, skip } = args
  for (const hook of hooksIn(args)) {
    const options = { attributes: {}, custom, kind, isEntry: !importer, ssr: session.ssr }
    const found = await call.run(hook, [specifier, importer || undefined, options], { id: importer, skip: skip ?? [] })
    if (found === false) return { id: specifier, external: true }
    if (!found) continue
    const id = found.id ?? found
    keepMeta(id, found)
    return { id, external: Boolean(found.external), moduleSideEffects: found.moduleSideEffects !== false }
  }
}

/** @param {Call} call @param {ModuleCall} args */
export async function loadWith(call, args) {
  const { id, wantsMap } = args
  for (const hook of hooksIn(args)) {
    const result = await session.recordingReads(call.watch, () => call.run(hook, [id, { ssr: session.ssr }], { id }))
    if (result == null) continue
    keepMeta(id, result)
    return { code: withFileURLs(typeof result === 'string' ? result : (result.code ?? '')), maps: wantsMap ? mapsOf(result) : [], type: result.moduleType }
  }
}

/** @param {Call} call @param {ModuleCall} args */
export async function transformWith(call, args) {
  const { id, wantsMap, code: original = '' } = args
  let code = original
  let { type } = args
  const maps = []
  for (const hook of hooksIn(args)) {
    const { filter } = hook
    if (!passes(filter?.code, code)) continue
    if (filter?.moduleType && !listOf(filter.moduleType.include ?? filter.moduleType).includes(type)) continue
    const result = await call.run(hook, [code, id, { ssr: session.ssr, moduleType: type }], { id, code })
    keepMeta(id, result)
    const changed = typeof result === 'string' ? result : result?.code
    if (changed == null) continue
    if (wantsMap && changed !== code) maps.push(...mapsOf(result))
    code = String(changed)
    type = result.moduleType ?? type
  }
  if (code !== original || type !== args.type) return { code: withFileURLs(code), maps, type }
}

/** @param {any} result What a hook returned. @returns {string[]} */
export function mapsOf({ map }) {
  if (typeof map === 'string') return [map]
  return map?.mappings ? [JSON.stringify({ version: 3, sources: [''], names: [], ...map })] : []
}
