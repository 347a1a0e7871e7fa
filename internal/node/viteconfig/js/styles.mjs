// Turns the config's css options into those of Go's preprocessors and CSS modules.
import path from 'node:path'
import { keep } from '../../js/handles.mjs'
import { refuseOthers } from './allowed.mjs'
import { filterOf, isPlain, isRecord, keepFunction, listOf } from './values.mjs'

/** @typedef {import('./config.mjs').Report} Report */

/** @param {any} config @param {any} template Options of plugin-vue. @param {Report} report */
export function stylesOf({ css, root, plugins }, template, report) {
  const lightning = css.transformer === 'lightningcss'
  if (lightning) refuseOthers(report, 'css.lightningcss', css.lightningcss, 'targets include exclude errorRecovery nonStandard')
  /** @param {any} given */
  function languageOf(given) {
    const { additionalData, loadPaths, includePaths, api: _, ...options } = given ?? {}
    return {
      prelude: typeof additionalData === 'string' ? additionalData : '',
      prepare: keepFunction(additionalData),
      loadPaths: [...listOf(loadPaths), ...listOf(includePaths)].map(dir => path.resolve(dir)),
      options: keep(options),
      plain: isPlain(options) ? options : undefined,
    }
  }
  const languages = Object.entries({ ...css.preprocessorOptions, pug: template?.preprocessOptions })
  return {
    loaded: true,
    tailwind: plugins.some((/** @type {any} */ plugin) => plugin.name?.startsWith('@tailwindcss/vite')),
    noPostCSS: lightning,
    postCSS: isRecord(css.postcss) ? keep(css.postcss) : 0,
    postCSSDir: typeof css.postcss === 'string' ? path.resolve(root, css.postcss) : '',
    languages: Object.fromEntries(languages.map(([lang, given]) => [lang, languageOf(given)])),
  }
}

/** @param {any} config @param {Report} report */
export function cssModulesOf({ css: { modules = {} } }, report) {
  const { localsConvention, generateScopedName, hashPrefix, scopeBehaviour, exportGlobals, globalModulePaths, getJSON } = modules
  refuseOthers(report, 'css.modules', modules, 'localsConvention generateScopedName hashPrefix scopeBehaviour exportGlobals globalModulePaths getJSON')
  /** @param {string} file @param {{ Name: string, Value: string }[]} classes */
  const exported = async (file, classes) => void (await getJSON(file, Object.fromEntries(classes.map(({ Name, Value }) => [Name, Value])), file))
  return {
    localsConvention: typeof localsConvention === 'string' ? localsConvention : '',
    scopedName: typeof generateScopedName === 'string' ? generateScopedName : '',
    rename: keepFunction(generateScopedName),
    global: scopeBehaviour === 'global',
    off: modules === false,
    exportName: keepFunction(localsConvention),
    exported: getJSON ? keep(exported) : 0,
    globalFiles: globalModulePaths?.length ? filterOf(globalModulePaths) : null,
    hashPrefix, exportGlobals,
  }
}
