// Turns the options of @vitejs/plugin-vue into the Vue of settings.go.
import path from 'node:path'
import { keep } from '../../js/handles.mjs'
import { refuse, refuseOthers } from './allowed.mjs'
import { nodeTransformPlugins } from './node-transforms.mjs'
import { filterOf, listOf } from './values.mjs'

/** @typedef {import('./config.mjs').Report} Report */

/** Gives a regular expression for the extensions that a glob ends in. @param {string} glob */
const extensionsOf = glob => `\\.(${glob.slice(glob.lastIndexOf('.')).match(/\w+/g)?.join('|')})$`

/** @param {any} config @param {any} api That of plugin-vue, if the config has it. @param {Record<string, string>} define @param {Report} report */
export function vueOf(config, api, define, report) {
  const options = api?.options ?? {}
  const { template = {}, script = {}, features = {} } = options
  const { compilerOptions: compiler = {}, transformAssetUrls: urls = true } = template
  refuseOthers(report, "plugin-vue's template", template, 'compilerOptions transformAssetUrls preprocessOptions')
  refuseOthers(report, "plugin-vue's template.compilerOptions", compiler, 'isCustomElement whitespace delimiters comments hoistStatic cacheHandlers expressionPlugins nodeTransforms')
  refuseOthers(report, "plugin-vue's script", script, 'propsDestructure globalTypeFiles babelParserPlugins defineModel hoistStatic fs')
  refuseOthers(report, "plugin-vue's style", options.style, 'trim')
  refuseOthers(report, "plugin-vue's features", features, 'optionsAPI prodDevtools prodHydrationMismatchDetails propsDestructure customElement componentIdGenerator vapor')
  refuse(report, { "plugin-vue's reactivityTransform": options.reactivityTransform, "plugin-vue's compiler": api?.hasOtherCompiler })

  const elements = features.customElement ?? options.customElement
  const include = listOf(api?.include ?? options.include).map(pattern => (typeof pattern === 'string' ? extensionsOf(pattern) : pattern.source))
  const exclude = api?.exclude ?? options.exclude
  const destructure = features.propsDestructure ?? script.propsDestructure ?? true
  return {
    components: include.length ? ['\\.vue$', ...include].join('|') : '',
    excluded: filterOf(listOf(exclude).length ? exclude : null, process.cwd()),
    customElements: filterOf(elements === true ? [] : elements === false ? { exclude: /^/ } : elements, config.root),
    vapor: Boolean(features.vapor),
    separateRender: options.inlineTemplate === false || define.__VUE_PROD_DEVTOOLS__ === 'true',
    propsDestructure: destructure === true ? '' : String(destructure),
    globalTypeFiles: script.globalTypeFiles?.map((/** @type {string} */ file) => path.resolve(file)),
    jsxPlugin: config.plugins.some((/** @type {any} */ plugin) => plugin.name === 'vite:vue-jsx'),
    componentID: features.componentIdGenerator ? keep(idGeneratorOf(features.componentIdGenerator, config)) : 0,
    isCustomElement: compiler.isCustomElement ? keep((/** @type {string} */ tag) => Boolean(compiler.isCustomElement(tag))) : 0,
    preserveWhitespace: compiler.whitespace === 'preserve',
    delimiters: compiler.delimiters,
    comments: compiler.comments,
    noHoistStatic: compiler.hoistStatic === false,
    noCacheHandlers: compiler.cacheHandlers === false,
    noAssetURLs: urls === false,
    assetTags: tagsOf(Object.values(urls).some(Array.isArray) ? urls : urls.tags),
    assetBase: urls.base ?? '',
    noAbsoluteAssets: urls.includeAbsolute === false,
  }
}

/** Gives a function from a component's path, from the root, and its source to its id. @param {any} generator @param {any} config */
function idGeneratorOf(generator, { isProduction }) {
  const hash = (/** @type {string} */ text) => process.getBuiltinModule('node:crypto').hash('sha256', text).slice(0, 8)
  return (/** @type {string} */ file, /** @type {string} */ source) => {
    if (typeof generator === 'function') return generator(file, source, isProduction, hash)
    return hash(generator === 'filepath-source' ? file + source : file)
  }
}

/** Adds the plugins that run plugin-vue's nodeTransforms, if it has any. @param {any[]} plugins @param {any} config */
export function withNodeTransforms(plugins, config) {
  return plugins.flatMap(plugin => {
    const { nodeTransforms, ...options } = (plugin.name === 'vite:vue' && plugin.api?.options.template?.compilerOptions) || {}
    if (!nodeTransforms?.length) return [plugin]
    const { before, after } = nodeTransformPlugins(nodeTransforms, options, config)
    return [before, plugin, after]
  })
}

/** Vue takes a lone attribute for a list too. @param {Record<string, unknown>} [tags] */
const tagsOf = tags => tags && Object.fromEntries(Object.entries(tags).map(([tag, attributes]) => [tag, listOf(attributes)]))
