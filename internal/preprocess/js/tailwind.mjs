// Tailwind 4, through the packages that its Vite plugin is built on.
import { createRequire } from 'node:module'
import { dirname, resolve } from 'node:path'
import { loadPackage, placed } from '../../node/js/load.mjs'
import { once } from './tool.mjs'

const load = once(async (/** @type {string} */ root) => ({
  tailwind: await loadPackage('@tailwindcss/node', root, ['@tailwindcss/vite']),
  oxide: await loadPackage('@tailwindcss/oxide', root, ['@tailwindcss/vite']),
}))

/** @param {string} root */
export const warm = async root => void (await load(root))

const { cache } = createRequire(import.meta.url)

/**
 * @param {import('./tool.mjs').Job & { optimize: boolean }} job @param {import('./tool.mjs').Go} go
 * @returns {Promise<import('./tool.mjs').Output | undefined>}
 */
export async function run(job, go) {
  const { tailwind, oxide } = await load(job.root)
  const { Features } = tailwind
  /** @type {string[]} */
  const files = []
  /** @param {boolean} script */
  const finder = script => async (/** @type {string} */ specifier, /** @type {string} */ dir) =>
    (await go.call('find', { specifier, dir, script })) || undefined

  try {
    const compiler = await tailwind.compile(job.code, {
      from: job.map ? job.path : undefined,
      base: dirname(job.path),
      shouldRewriteUrls: true,
      onDependency: (/** @type {string} */ file) => files.push(file),
      customCssResolver: finder(false),
      customJsResolver: finder(true),
    })
    if (!(compiler.features & (Features.AtApply | Features.JsPluginCompat | Features.ThemeFunction | Features.Utilities | Features.Variants))) return

    const scanner = compiler.features & Features.Utilities ? new oxide.Scanner({ sources: sourcesOf(compiler, job.root) }) : undefined
    let code = compiler.build(scanner?.scan() ?? [])
    let map = job.map ? tailwind.toSourceMap?.(compiler.buildSourceMap()).raw : undefined
    if (job.optimize && tailwind.optimize) {
      const optimized = tailwind.optimize(code, { minify: false, map })
      code = optimized.code ?? optimized // early versions return only text
      map = optimized.map && withRoots(JSON.parse(optimized.map))
    }
    const globs = (scanner?.globs ?? []).map((/** @type {{ base: string }} */ { base }) => ({ dir: base, glob: '' }))
    return { code, map, files: scanner?.files, globs }
  } catch (thrown) {
    throw locate(/** @type {Error} */ (thrown), job)
  } finally {
    // What was read matters after a failure too. A config or plugin of the project's may change before the next run.
    for (const file of files) if (!file.includes('node_modules')) delete cache[file]
    await go.call('watch', files)
  }
}

/** Lightning CSS drops the slash that a source's path starts with. @param {{ sources: string[] }} map */
const withRoots = map => JSON.stringify({ ...map, sources: map.sources.map(source => resolve('/', source)) })

/** @param {any} compiler @param {string} root */
function sourcesOf(compiler, root) {
  const automatic = compiler.root === 'none' ? [] : [compiler.root ?? { base: root, pattern: '**/*' }]
  return [...automatic.map(source => ({ ...source, negated: false })), ...(compiler.sources ?? compiler.globs)]
}

/** Tailwind's errors mostly have no place, but quote what they are about. @param {Error} error @param {import('./tool.mjs').Job} job */
function locate(error, job) {
  const [, file, line, column, problem] = /^(.*):(\d+):(\d+): ([^]*)/.exec(error.message) ?? []
  if (problem) return placed({ message: problem }, file, Number(line), Number(column) - 1)
  const quoted = /[`'"]([^`'"]+)[`'"]/.exec(error.message)?.[1]
  const at = quoted ? job.code.indexOf(quoted) : -1
  if (at < 0) return error
  const lines = job.code.slice(0, at).split('\n')
  return placed(error, job.path, lines.length, lines.at(-1)?.length)
}
