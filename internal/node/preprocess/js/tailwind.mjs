// Tailwind 4, through the packages that its Vite plugin is built on.
import { createRequire } from 'node:module'
import { dirname, resolve } from 'node:path'
import { loadPackage, placed } from '../../js/load.mjs'
import { once } from './tool.mjs'

const load = once(async (/** @type {string} */ root) => ({
  tailwind: await loadPackage('@tailwindcss/node', root, ['@tailwindcss/vite']),
  oxide: await loadPackage('@tailwindcss/oxide', root, ['@tailwindcss/vite']),
}))

/** @param {string} root */
export const warm = async root => void (await load(root))

const { cache } = createRequire(import.meta.url)

/** @typedef {import('./tool.mjs').Job & { optimize: boolean }} Job */

/**
 * Runs work with Tailwind's options for a job, and tells Go which files it read.
 * @template T @param {Job} job @param {import('./tool.mjs').Go} go @param {(options: object) => Promise<T>} work
 */
async function withOptions(job, go, work) {
  /** @type {Set<string>} */
  const files = new Set()
  let unrepeatable = false
  /** @param {boolean} script */
  const finder = script => async (/** @type {string} */ specifier, /** @type {string} */ dir) => {
    const found = await go.call('find', { specifier, dir, script })
    unrepeatable ||= script || !found // a script may depend on anything
    return found || undefined
  }
  try {
    const result = await work({
      from: job.map ? job.path : undefined,
      base: dirname(job.path),
      shouldRewriteUrls: true,
      onDependency: (/** @type {string} */ file) => files.add(file),
      customCssResolver: finder(false),
      customJsResolver: finder(true),
    })
    return result && { unrepeatable: unrepeatable || [...files].some(file => !file.endsWith('.css')), ...result }
  } finally {
    // What was read matters after a failure too. A config or plugin of the project's may change before the next run.
    for (const file of files) if (!file.includes('node_modules')) delete cache[file]
    await go.call('read', [...files])
  }
}

/** @param {any} tailwind @param {Job} job @param {string} code @param {string} [map] */
function optimized(tailwind, job, code, map) {
  if (!job.optimize || !tailwind.optimize) return { code, map }
  const result = tailwind.optimize(code, { minify: false, map })
  return { code: result.code ?? result, map: result.map && withRoots(JSON.parse(result.map)) } // early versions return only text
}

/** @param {Job} job @param {import('./tool.mjs').Go} go @returns {Promise<import('./tool.mjs').Output | undefined>} */
export async function run(job, go) {
  const { tailwind, oxide } = await load(job.root)
  const { Features } = tailwind
  return withOptions(job, go, async options => {
    const compiler = await tailwind.compile(job.code, options)
    if (!(compiler.features & (Features.AtApply | Features.JsPluginCompat | Features.ThemeFunction | Features.Utilities | Features.Variants))) return
    const scanner = compiler.features & Features.Utilities ? new oxide.Scanner({ sources: sourcesOf(compiler, job.root) }) : undefined
    const code = compiler.build(scanner?.scan() ?? [])
    const map = job.map ? tailwind.toSourceMap?.(compiler.buildSourceMap()).raw : undefined
    const globs = (scanner?.globs ?? []).map((/** @type {{ base: string }} */ { base }) => ({ dir: base, glob: '' }))
    return { ...optimized(tailwind, job, code, map), files: scanner?.files, globs, ...(scanner && { unrepeatable: true }) }
  }).catch(thrown => Promise.reject(locate(thrown, job)))
}

/** The rules that keep bodies apart. Comments would not do: Tailwind drops some, and moves the others to the top. */
const marks = /^esvue-body-\d+ \{\s+top: 0;\s+\}/m

/**
 * Compiles sheets that all start with job.code, a @reference, and gives each the CSS that it would get alone.
 *
 * Their own rules come from one run for all. Around those, Tailwind writes what the applied utilities need once for a
 * sheet, such as @property rules. Few utilities need any, so that frame comes from one more run for each list of those.
 * @param {Job & { bodies: string[] }} job @param {import('./tool.mjs').Go} go
 */
export async function runTogether(job, go) {
  const { tailwind } = await load(job.root)
  return withOptions(job, go, async options => {
    /** @param {string[]} bodies @returns {Promise<string[]>} What precedes the bodies, each of them, and what follows. */
    async function compile(bodies) {
      const code = job.code + [...bodies, ''].map((body, i) => `\nesvue-body-${i} { top: 0 }\n${body}`).join('')
      const sections = (await tailwind.compile(code, options)).build([]).split(marks)
      if (sections.length !== bodies.length + 2) throw new Error('the bodies cannot be told apart')
      return sections
    }
    const applied = job.bodies.map(appliedIn)
    const utilities = [...new Set(applied.flat(2))]
    const [, ...sections] = await compile([...job.bodies, ...utilities.map(utility => ruleOf([utility]))])

    const signs = ['animat', ...[...String(sections.at(-1)).matchAll(/@property\s+([\w-]+)/g)].map(([, name]) => name)]
    const needy = new Set(utilities.filter((_, i) => signs.some(sign => sections[job.bodies.length + i].includes(sign))))
    /** @type {Map<string, string[]>} */
    const frames = new Map()
    const results = []
    for (const [i, lists] of applied.entries()) {
      const probe = lists.map(list => ruleOf(list.filter(utility => needy.has(utility)))).join('')
      const [head, , tail] = frames.get(probe) ?? (await compile([probe]))
      frames.set(probe, [head, '', tail])
      results.push(optimized(tailwind, job, head + sections[i] + tail).code)
    }
    return { results }
  })
}

/** Lists the utilities of each @apply in a sheet. @param {string} css */
const appliedIn = css => [...css.replace(/\/\*[^]*?\*\//g, '').matchAll(/@apply\s+([^;}]+)/g)].map(([, list]) => list.trim().split(/\s+/))

/** @param {string[]} utilities */
const ruleOf = utilities => (utilities.length ? `a { @apply ${utilities.join(' ')}; }` : '')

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
