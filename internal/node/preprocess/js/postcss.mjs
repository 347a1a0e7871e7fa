import fs from 'node:fs'
import { basename, dirname } from 'node:path'
import { kept } from '../../js/handles.mjs'
import { defaultOf, loadPackage, placed, runProgram } from '../../js/load.mjs'
import { once } from './tool.mjs'

/** @typedef {{ root: string, mode: string, inline: number, path: string, program: import('../../js/load.mjs').Program | null }} Config */

/** @param {Config} config @returns {Promise<any>} */
async function read({ root, mode, inline, path, program }) {
  process.env.NODE_ENV ||= mode
  if (inline) return kept(inline)
  const context = { cwd: root, env: process.env.NODE_ENV }
  if (program) return runProgram(program, async given => instantiate(await (typeof given === 'function' ? given(context) : given), dirname(path)))

  const text = fs.readFileSync(path, 'utf8').replace(/^\uFEFF/, '')
  const parser = /^\s*\{/.test(text) ? JSON : await loadPackage('yaml', root, ['vite'])
  let data
  try {
    data = parser.parse(text)
  } catch (error) {
    throw placed(/** @type {Error} */ (error), path, 1, 0)
  }
  return instantiate(basename(path) === 'package.json' ? data.postcss : data, dirname(path))
}

/** Loads what a config file gives by name. @param {any} config @param {string} dir */
async function instantiate(config, dir) {
  const { plugins: given = [], ...options } = config ?? {}
  for (const key of ['parser', 'syntax', 'stringifier']) {
    if (typeof options[key] === 'string') options[key] = defaultOf(await loadPackage(options[key], dir))
  }
  const plugins = []
  for (const entry of Array.isArray(given) ? given : Object.entries(given)) {
    const [name, settings] = Array.isArray(entry) ? entry : [entry]
    if (!name || settings === false) continue
    const plugin = defaultOf(typeof name === 'string' ? await loadPackage(name, dir) : name)
    plugins.push(settings && Object.keys(settings).length ? plugin(settings) : plugin)
  }
  return { ...options, plugins }
}

const setUp = once(async (/** @type {Config} */ config) => {
  const { plugins = [], ...options } = await read(config)
  return { plugins: plugins.filter(Boolean), options }
})

/** @param {string} root */
export const loadPostCSS = async root => defaultOf(await loadPackage('postcss', root, ['vite', '@tailwindcss/postcss', 'tailwindcss']))

/** @param {Config} config */
export const warm = async config => void (await Promise.all([setUp(config), loadPostCSS(config.root)]))

/** @param {import('./tool.mjs').Job} job */
export const mapOptions = job => job.map && { inline: false, annotation: false, prev: false, absolute: true }

/** @typedef {{ file: string, text: string, opens: string, closes: number }} Part See postcss.go. */

/** Joins the parts of a sheet and of those that it imports. Each node knows its own file. @param {any} postcss @param {Part[]} parts @param {any} options @param {string} own */
function treeOf(postcss, parts, options, own) {
  const parse = options.parser?.parse ?? options.parser ?? options.syntax?.parse ?? postcss.parse
  const root = postcss.parse('', options)
  let parent = root
  for (const { file, text, opens, closes } of parts) {
    if (opens) parent = parent.append(`${opens} {}`).last
    else if (text) parent.append(parse(text, { from: file && file !== own ? file : options.from, map: { prev: false } }).nodes)
    for (let i = 0; i < closes; i++) parent = parent.parent
  }
  return root
}

/** Makes the URLs of the nodes from other files right for the sheet's own. @param {any} root @param {string} own @param {import('./tool.mjs').Go} go */
async function rebase(root, own, go) {
  /** @type {any[]} */
  const declarations = []
  root.walkDecls((/** @type {any} */ declaration) => {
    const file = declaration.source?.input.file
    if (file && dirname(file.split('?')[0]) !== dirname(own) && /url\(|image-set\(/i.test(declaration.value)) declarations.push(declaration)
  })
  if (declarations.length === 0) return false
  const values = await go.call('rebase', declarations.map(({ source, value }) => ({ path: source.input.file, text: value })))
  for (const [i, declaration] of declarations.entries()) declaration.value = values[i]
  return true
}

/** Gives an error of PostCSS its place. @param {any} thrown */
export function located(thrown) {
  const { reason, plugin, file, line, column } = thrown
  return reason ? placed({ message: plugin ? `${plugin}: ${reason}` : reason }, file, line, column - 1) : thrown
}

/**
 * @param {import('./tool.mjs').Job & { config: Config, from: string, parts: Part[] | null }} job @param {import('./tool.mjs').Go} go
 * @returns {Promise<import('./tool.mjs').Output | undefined>}
 */
export async function run(job, go) {
  const { plugins, options: given } = await setUp(job.config)
  if (!plugins.length && !given.parser && !job.parts) return
  const postcss = await loadPostCSS(job.root)
  const options = { ...given, from: job.from, to: job.from, map: mapOptions(job) }
  try {
    const result = await postcss(plugins).process(job.parts ? treeOf(postcss, job.parts, options, job.path) : job.code, options)
    const printed = (await rebase(result.root, job.path, go)) ? result.root.toResult(options) : result
    /** @param {string} type @returns {any[]} */
    const messages = type => result.messages.filter((/** @type {any} */ message) => message.type === type)
    return {
      code: printed.css,
      map: printed.map?.toString(),
      files: messages('dependency').map(({ file }) => file),
      globs: messages('dir-dependency').map(({ dir, glob = '**' }) => ({ dir, glob })),
      warnings: messages('warning').map(({ text, plugin, node, line = 0, column = 1 }) => ({
        message: plugin ? `${plugin}: ${text}` : text,
        file: node?.source?.input.file,
        line,
        column: column - 1,
      })),
    }
  } catch (thrown) {
    throw located(thrown)
  }
}
