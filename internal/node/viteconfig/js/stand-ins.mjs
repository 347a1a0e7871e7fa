// What a config gets in place of the packages whose work esvue does itself. Options.standIn in Go has the list.
import { createRequire } from 'node:module'
import path from 'node:path'
import { defaultOf, loadPackage } from '../../js/load.mjs'
import { addedEnv, listOf, normalizePath } from './values.mjs'

/**
 * Gives an object a fallback for the exports that it lacks. That goes on the prototype, which a bundle's imports keep.
 * @param {object} exports @param {(name: string) => unknown} fallback
 */
function withFallback(exports, fallback) {
  /** @type {ProxyHandler<object>} */
  const handler = {
    get: (base, key) => (typeof key === 'symbol' || key in base || key === '__esModule' || key === 'then' ? Reflect.get(base, key) : fallback(key)),
  }
  return Object.setPrototypeOf(exports, new Proxy(Object.getPrototypeOf(exports), handler))
}

/** @param {string} file The config. @param {import('../../js/host.mjs').Go} go */
export function installStandIns(file, go) {
  const require = createRequire(file)
  const own = {
    defineConfig: (/** @type {unknown} */ config) => config,
    normalizePath,
    /** @param {string} mode @param {string | false} dir @param {string | string[]} prefixes */
    loadEnv: (mode, dir, prefixes = 'VITE_') =>
      go.callSync('loadEnv', { mode, dir: dir === false ? '' : path.resolve(dir), prefixes: listOf(prefixes), added: addedEnv() }),
  }
  /** @param {(options: any) => unknown} factory */
  const plugin = factory => Object.assign(factory, { default: factory })

  /** @type {Record<string, () => unknown>} */
  const standIns = {
    vite: () => withFallback({ ...own }, name => require('vite')[name]),
    'vitest/config': () => withFallback({ ...own }, name => require('vitest/config')[name]),
    '@vitejs/plugin-vue': () => plugin(options => vue(options, require)),
    '@vitejs/plugin-vue-jsx': () => plugin(options => vueJSX(options, path.dirname(file))),
    '@tailwindcss/vite': () => plugin(() => [{ name: '@tailwindcss/vite:generate' }]),
    'vite-plugin-vue-devtools': () => plugin(() => []),
    skipped: () => withFallback(plugin(() => []), () => () => []),
  }
  Reflect.set(globalThis, Symbol.for('esvue.standIn'), (/** @type {string} */ kind) => standIns[kind]())
}

/** Holds its options where other plugins expect them. @param {any} given @param {NodeJS.Require} require */
function vue(given, require) {
  const options = Object.defineProperty({ ...given }, 'compiler', { get: () => given?.compiler ?? require('vue/compiler-sfc') })
  const hasOtherCompiler = given?.compiler && ['parse', 'compileScript', 'compileTemplate', 'compileStyleAsync'].some(name => given.compiler[name] !== require('vue/compiler-sfc')[name])
  return { name: 'vite:vue', api: { options, include: options.include, exclude: options.exclude, version: '6.0.0', hasOtherCompiler } }
}

/** Loads the real plugin, and Babel with it, only when there is JSX to compile. @param {any} options @param {string} dir */
function vueJSX(options, dir) {
  /** @type {unknown} */
  let config
  /** @type {Promise<any> | undefined} */
  let real
  /** @param {unknown} context */
  async function load(context) {
    const plugin = defaultOf(await loadPackage('@vitejs/plugin-vue-jsx', dir))(options)
    await plugin.configResolved?.call(context, config)
    return plugin
  }
  /** @param {string} name @returns {(this: unknown, ...args: unknown[]) => Promise<unknown>} */
  const forward = name =>
    async function (...args) {
      const hook = (await (real ??= load(this)))[name]
      return (hook.handler ?? hook).apply(this, args)
    }
  const helper = { id: /^\/__vue-jsx-ssr-register-helper$/ }
  return {
    name: 'vite:vue-jsx',
    configResolved: (/** @type {unknown} */ resolved) => void (config = resolved),
    resolveId: { filter: helper, handler: forward('resolveId') },
    load: { filter: helper, handler: forward('load') },
    transform: { filter: { id: { include: options?.include ?? /\.[jt]sx(\?|$)/, exclude: options?.exclude } }, handler: forward('transform') },
  }
}
