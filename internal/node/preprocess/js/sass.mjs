import { dirname } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { kept } from '../../js/handles.mjs'
import { defaultOf, loadPackage, placed } from '../../js/load.mjs'
import { once } from './tool.mjs'

/** @typedef {import('./tool.mjs').Job & { indented: boolean, plain?: object }} Job */

/** @param {string} root */
const load = async root => defaultOf(await loadPackage('sass', root).catch(missing => loadPackage('sass-embedded', root).catch(() => Promise.reject(missing))))
const loadOnce = once(load)

/** @param {string} root */
export const warm = async root => void (await loadOnce(root))

/** How many messages have been printed. */
let printed = 0
const print = (/** @type {string} */ message) => void (printed++, console.error(`sass: ${message}`))

/** Deprecations are for the authors of a library, and there can be hundreds. */
const logger = {
  /** @param {string} message @param {{ deprecation: boolean }} kind */
  warn: (message, { deprecation }) => deprecation || message.includes('repetitive deprecation') || print(message),
  debug: print,
}

/** @param {Job} job @param {import('./tool.mjs').Go} go @returns {Promise<import('./tool.mjs').Output>} */
export async function run(job, go) {
  const sass = await loadOnce(job.root)
  const options = { logger, ...(kept(job.options) ?? job.plain) }
  const legacy = !sass.compileString || (options.importer && typeof options.importer.load !== 'function')
  try {
    const before = printed
    const output = await (legacy ? render : compile)(sass, job, options, go)
    return { ...output, unrepeatable: legacy || printed > before } // the old API reads some files itself
  } catch (thrown) {
    const { span, sassMessage, message, file, line, column } = /** @type {any} */ (thrown)
    if (span) throw placed({ message: sassMessage ?? message }, span.url?.href, span.start.line + 1, span.start.column)
    throw line ? placed({ message: message.split('\n')[0] }, file === 'stdin' ? job.path : file, line, column - 1) : thrown
  }
}

/**
 * Beside the config, Sass must not block: Go may need the config's aliases to answer.
 * @param {Job} job @param {import('./tool.mjs').Go} go
 * @returns {(name: string, args: unknown, next: (answer: any) => any) => any}
 */
function askerOf(job, go) {
  return job.options ? (name, args, next) => go.call(name, args).then(next) : (name, args, next) => next(go.callSync(name, args))
}

/** @param {any} sass @param {Job} job @param {any} options @param {import('./tool.mjs').Go} go */
async function compile(sass, job, options, go) {
  const ask = askerOf(job, go)
  const importer = {
    /** @param {string} url @param {{ containingUrl?: URL }} [context] */
    canonicalize(url, context) {
      void context?.containingUrl // unless that is read, Sass takes one answer for every file that imports the name
      return ask('canonicalize', url, found => (found ? new URL(found) : null))
    },
    /** @param {URL} url */
    load: url => ask('load', url.href, ({ Content, SourceSyntax }) => ({ contents: Content, syntax: SourceSyntax.toLowerCase(), sourceMapUrl: url })),
  }
  // The synchronous compiler is about twice as fast, but the config's own functions may be asynchronous.
  const result = await sass[job.options ? 'compileStringAsync' : 'compileString'](job.code, {
    importer,
    ...options,
    importers: [...(options.importers ?? []), importer],
    url: pathToFileURL(job.path),
    syntax: job.indented ? 'indented' : 'scss',
    sourceMap: job.map,
    sourceMapIncludeSources: job.map,
  })
  const files = /** @type {URL[]} */ (result.loadedUrls).filter(url => url.protocol === 'file:').map(url => url.href)
  return { code: result.css, map: JSON.stringify(result.sourceMap), files }
}

/**
 * Uses the API of Sass before 1.45, which the "importer" option of older configs needs too.
 * @param {any} sass @param {Job} job @param {any} options @param {import('./tool.mjs').Go} go
 */
async function render(sass, job, options, go) {
  const ask = askerOf(job, go)
  /** @param {string} url */
  function read(url) {
    if (!url) return null
    const file = fileURLToPath(url)
    // Given contents, this API takes them for SCSS.
    return file.endsWith('.scss') ? ask('load', url, ({ Content }) => ({ file, contents: Content })) : { file }
  }
  /** @param {string} specifier @param {string} previous @param {(result: unknown) => void} done */
  function importer(specifier, previous, done) {
    const beside = pathToFileURL(`${dirname(previous === 'stdin' ? job.path : previous)}/${specifier}`).href
    const result = ask('canonicalize', beside, found => (found ? read(found) : ask('canonicalize', specifier, read)))
    return result instanceof Promise ? void result.then(done, done) : result
  }
  const all = {
    ...options,
    data: job.code || '\n',
    file: job.path,
    outFile: job.path,
    indentedSyntax: job.indented,
    importer: [options.importer ?? [], importer].flat(),
    sourceMap: job.map,
    sourceMapContents: job.map,
    omitSourceMapUrl: true,
  }
  const result = job.options
    ? await new Promise((resolve, reject) => sass.render(all, (/** @type {any} */ error, /** @type {any} */ done) => (error ? reject(error) : resolve(done))))
    : sass.renderSync(all)
  return { code: result.css.toString(), map: result.map?.toString(), files: result.stats.includedFiles }
}
