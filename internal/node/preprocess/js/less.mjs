import { dirname, resolve } from 'node:path'
import { kept } from '../../js/handles.mjs'
import { defaultOf, loadPackage, placed } from '../../js/load.mjs'

/** @param {import('./tool.mjs').Job} job @param {import('./tool.mjs').Go} go @returns {Promise<import('./tool.mjs').Output>} */
export async function run(job, go) {
  const less = defaultOf(await loadPackage('less', job.root))
  const options = kept(job.options) ?? {}

  class Files extends less.FileManager {
    /** @param {string} name */
    supports = name => !/^(https?:)?\/\//.test(name)
    supportsSync = () => false

    /** @param {string} specifier @param {string} dir @param {any} context @param {unknown} environment */
    async loadFile(specifier, dir, context, environment) {
      const isPlugin = context.mime === 'application/javascript'
      const file = isPlugin ? null : await go.call('load', { specifier, dir: resolve(dirname(job.path), dir) })
      return file ? { filename: file.path, contents: file.text } : super.loadFile(specifier, dir, context, environment)
    }
  }
  /** @param {unknown} _ @param {any} manager */
  const install = (_, manager) => manager.addFileManager(new Files())

  try {
    const { css, map, imports } = await less.render(job.code, {
      paths: [resolve(job.root, 'node_modules')],
      ...options,
      filename: job.path,
      plugins: [{ install }, ...(options.plugins ?? [])],
      sourceMap: job.map ? { outputSourceFiles: true, disableSourcemapAnnotation: true } : undefined,
    })
    return { code: css, map, files: imports }
  } catch (thrown) {
    const { message, type, filename, line, column } = /** @type {any} */ (thrown)
    throw placed({ message: message || type }, filename, line, column)
  }
}
