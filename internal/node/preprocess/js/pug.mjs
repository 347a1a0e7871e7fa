import { kept } from '../../js/handles.mjs'
import { defaultOf, loadPackage, placed } from '../../js/load.mjs'

/** @param {import('./tool.mjs').Job} job @returns {Promise<import('./tool.mjs').Output>} */
export async function run(job) {
  const pug = defaultOf(await loadPackage('pug', job.root))
  const options = { doctype: 'html', ...kept(job.options), filename: job.path }
  try {
    const template = pug.compile(job.code, options)
    return { code: template(options), files: template.dependencies }
  } catch (thrown) {
    const { msg, message, filename, path, line, column } = /** @type {any} */ (thrown)
    if (msg) throw placed({ message: msg }, filename, line, (column || 1) - 1)
    // An error at run time has its line, an excerpt, a blank line and the problem in its message.
    const [, at, problem] = /^.*:(\d+)\n[^]*?\n\n(.*)/.exec(message) ?? []
    throw problem ? placed({ message: problem }, path, Number(at), 0) : thrown
  }
}
