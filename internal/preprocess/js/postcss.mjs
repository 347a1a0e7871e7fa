import fs from 'node:fs'
import { basename, dirname } from 'node:path'
import { kept } from '../../node/js/handles.mjs'
import { defaultOf, loadPackage, placed, runProgram } from '../../node/js/load.mjs'
import { once } from './tool.mjs'

/** @typedef {{ root: string, mode: string, inline: number, path: string, program: import('../../node/js/load.mjs').Program | null }} Config */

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
const loadPostCSS = async root => defaultOf(await loadPackage('postcss', root, ['vite', '@tailwindcss/postcss', 'tailwindcss']))

/** @param {Config} config */
export const warm = async config => void (await Promise.all([setUp(config), loadPostCSS(config.root)]))

/**
 * @param {import('./tool.mjs').Job & { config: Config | null, from: string, sugar: boolean }} job
 * @returns {Promise<import('./tool.mjs').Output | undefined>}
 */
export async function run(job) {
  const { plugins, options } = job.config ? await setUp(job.config) : { plugins: [], options: {} }
  const parser = job.sugar ? defaultOf(await loadPackage('sugarss', job.root)) : options.parser
  if (!plugins.length && !parser) return
  const postcss = await loadPostCSS(job.root)
  const map = job.map && { inline: false, annotation: false, prev: false, absolute: true }
  try {
    const result = await postcss(plugins).process(job.code, { ...options, parser, from: job.from, to: job.from, map })
    /** @param {string} type @returns {any[]} */
    const messages = type => result.messages.filter((/** @type {any} */ message) => message.type === type)
    return {
      code: result.css,
      map: result.map?.toString(),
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
    const { reason, plugin, file, line, column } = /** @type {any} */ (thrown)
    throw reason ? placed({ message: plugin ? `${plugin}: ${reason}` : reason }, file, line, column - 1) : thrown
  }
}
