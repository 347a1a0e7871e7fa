// Loads the project's own packages, and programs that Go has bundled.
import fs from 'node:fs'
import Module, { createRequire } from 'node:module'
import path from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'

/** Runs CommonJS text as if it were the given file. @param {string} code @param {string} file */
function runAs(code, file) {
  const module = /** @type {any} */ (new Module(file))
  module.filename = file
  module.paths = /** @type {any} */ (Module)._nodeModulePaths(path.dirname(file))
  module._compile(code, file)
  return module.exports
}

/**
 * Loads a package as a file in `dir` would. Failing that, it looks beside each package of `via`, where a package
 * manager that hoists nothing keeps that package's dependencies.
 * @param {string} name @param {string} dir @param {string[]} [via]
 */
export async function loadPackage(name, dir, via = []) {
  const from = path.join(dir, 'index.js')
  const require = createRequire(from)
  for (const parent of ['', ...via]) {
    let importer = from
    try {
      if (parent) importer = packageFolder(parent, require)
      createRequire(importer).resolve(name)
    } catch (error) {
      if (/** @type {any} */ (error).code !== 'ERR_PACKAGE_PATH_NOT_EXPORTED') continue
      return runAs('module.exports = name => import(name)', importer)(name)
    }
    try {
      return createRequire(importer)(name)
    } catch (error) {
      if (!/^ERR_REQUIRE_(ESM|ASYNC_MODULE)$/.test(/** @type {any} */ (error)?.code)) throw error
      return import(pathToFileURL(createRequire(importer).resolve(name)).href)
    }
  }
  const install = via[0]?.startsWith('@tailwindcss/') ? via[0] : name
  throw new Error(`the package "${install}" is not installed: run "npm install -D ${install}"`)
}

/** Returns a path inside an installed package, with links followed. @param {string} name @param {NodeJS.Require} require */
function packageFolder(name, require) {
  const files = (require.resolve.paths(name) ?? []).map(folder => path.join(folder, name, 'package.json'))
  return fs.realpathSync(files.find(file => fs.existsSync(file)) ?? name)
}

/** @param {any} module */
export const defaultOf = module => (module?.__esModule || module?.[Symbol.toStringTag] === 'Module' ? module.default ?? module : module)

/** @typedef {{ path: string, code: string, esm: boolean }} Program */

/** @type {string[]} The path of each program, by the number in its name. */
const programs = []

/**
 * Runs a program and passes its default export to `use`. Exceptions from both are traced.
 * @template T @param {Program} program @param {(exported: any) => Promise<T>} use
 */
export async function runProgram(program, use) {
  const name = `esvue-program-${programs.push(program.path) - 1}.${program.esm ? 'mjs' : 'cjs'}`
  try {
    if (!program.esm) return await use(defaultOf(runAs(program.code, path.join(path.dirname(program.path), name))))
    const url = new URL(name, import.meta.url)
    fs.writeFileSync(fileURLToPath(url), program.code)
    return await use((await import(url.href)).default)
  } catch (thrown) {
    throw traced(thrown)
  }
}

/** Gives an exception the place in a program's code that it came through, if any. @param {any} thrown */
export function traced(thrown) {
  const [, program, line, column] = /esvue-program-(\d+)\.[cm]js:(\d+):(\d+)/.exec(thrown?.stack ?? '') ?? []
  return line && !thrown.place ? placed(thrown, programs[Number(program)], Number(line), Number(column) - 1) : thrown
}

/**
 * Says where an error is.
 * @param {{ message: string, stack?: string }} error
 * @param {string | undefined} file @param {number | undefined} line From 1. @param {number | undefined} column From 0.
 */
export const placed = ({ message, stack }, file, line, column) => ({ message, stack, place: { file, line, column } })
