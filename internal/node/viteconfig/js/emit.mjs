// The files that plugins emit. Go gives them their names.
import { assetOf, session } from './context.mjs'
import { nameAsset } from './outputs.mjs'

/**
 * @typedef {import('./context.mjs').Call} Call
 * @typedef {object} Emitted
 * @property {string} type
 * @property {string} [name]
 * @property {string} [fileName]
 * @property {string} [originalFileName]
 * @property {string | Uint8Array} [source]
 * @property {number} [output] The one output that it is for, if it was emitted while that was made.
 * @property {string[]} paths By output, once known.
 */

/** @param {Call} call @param {any} file */
export function emitFile(call, file) {
  const reference = session.emitted.length
  const { type, id, importer, name, fileName, preserveSignature } = file
  if (type === 'chunk') {
    if (session.loaded) throw new Error('a chunk can be emitted only while modules are loading')
    call.go.callSync('emitChunk', { reference, id, importer, name, fileName, preserveSignature: String(preserveSignature ?? '') })
  } else if (type !== 'asset' && type !== 'prebuilt-chunk') {
    throw new Error(`there is no type of file "${type}" to emit`)
  }
  session.emitted.push({ ...file, source: file.source ?? file.code, output: session.rendering ? session.output : undefined, paths: [] })
  if (session.bundles[session.output]) addEmitted(call, [session.emitted[reference]])
  return String(reference)
}

/** @param {string} reference */
function emittedAs(reference) {
  const file = session.emitted[Number(reference)]
  if (!file) throw new Error(`no file was emitted as "${reference}"`)
  return file
}

/** @param {Call} call @param {string} reference @param {string | Uint8Array} source */
export function setAssetSource(call, reference, source) {
  const file = Object.assign(emittedAs(reference), { source })
  if (session.bundles[session.output]) addEmitted(call, [file])
}

/** @param {Call} call @param {string} reference */
export const getFileName = (call, reference) => pathOf(call, emittedAs(reference))

/** @param {Call} call @param {Emitted} file @returns {string} */
function pathOf(call, file) {
  const { output } = session
  const { type, fileName, name = 'asset', source, originalFileName } = file
  if (fileName) return fileName
  if (type === 'chunk') return call.go.callSync('emittedChunkName', { output, reference: session.emitted.indexOf(file) })
  if (source == null) throw new Error(`the emitted asset "${name}" has no source`)
  return (file.paths[output] ??= call.go.callSync('nameEmittedAsset', {
    output, name,
    contents: Buffer.from(source).toString('base64'),
    chosen: nameAsset(session.outputs[output], { name, source, originalFileName }),
  }))
}

/** Puts emitted assets into the bundle that is being made. @param {Call} call @param {Emitted[]} files */
export function addEmitted(call, files) {
  for (const file of files) {
    const { type, source, name, originalFileName, output = session.output } = file
    if (type === 'chunk' || source == null || !(output === session.output || session.outputs[output].isWorker)) continue
    const fileName = output === session.output ? pathOf(call, file) : (file.fileName ?? file.paths[output] ?? pathOf(call, file))
    session.bundles[session.output][fileName] = assetOf(fileName, source, name, originalFileName)
  }
}

/** Makes the URLs of emitted files placeholders, as package placeholder writes them. @param {string} code */
export const withFileURLs = code =>
  code.replace(/import\.meta\.ROLL(?:UP|DOWN)_FILE_URL_(\d+)/g, (_, reference) => `/* @__PURE__ */ __esvue_e${reference.padStart(12, '0')}__()`)
