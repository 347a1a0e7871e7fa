import { createRequire } from 'node:module'
import { resolve } from 'node:path'
import { kept } from '../../js/handles.mjs'
import { defaultOf, loadPackage, placed } from '../../js/load.mjs'

/** @param {import('./tool.mjs').Job} job @returns {Promise<import('./tool.mjs').Output>} */
export async function run(job) {
  const stylus = defaultOf(await loadPackage('stylus', job.root))
  const options = kept(job.options) ?? {}
  const renderer = stylus(job.code, {
    paths: createRequire(job.path).resolve.paths('a-package'),
    ...options,
    filename: job.path,
    imports: [...(options.imports ?? [])], // Stylus adds to the list that it is given
    cache: false, // its cache is by text alone, and would name the wrong file in errors and maps
  })
  for (const [name, value] of Object.entries(options.define ?? {})) renderer.define(name, value)
  if (job.map) renderer.set('sourcemap', { comment: false, basePath: job.root })
  try {
    const code = renderer.render()
    const map = renderer.sourcemap
    const sources = map?.sources.map((/** @type {string} */ source) => resolve(job.root, source))
    const files = [...renderer.deps(), ...(options.imports ?? [])].map(file => resolve(file))
    return { code, map: map && JSON.stringify({ ...map, sources }), files }
  } catch (thrown) {
    // The message is the place, an excerpt, a blank line, the problem, and a trace.
    const { message } = /** @type {Error} */ (thrown)
    const [, file, line, column, problem] = /^(.*):(\d+):(\d+)\n[^]*?\n\n(.*)/.exec(message) ?? []
    throw problem ? placed({ message: problem }, resolve(file), Number(line), Number(column) - 1) : thrown
  }
}
