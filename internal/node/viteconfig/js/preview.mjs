// The settings for serving a build.
import { refuseOthers } from './allowed.mjs'
import { hooksOf } from './plugins.mjs'
import { words } from './values.mjs'

const inherited = 'host strictPort allowedHosts https open proxy cors headers'

/**
 * Puts the preview's settings in the place of the server's, which give the defaults for all but the port.
 * @param {any} config With Vite's defaults. @param {any} given Without them. @param {import('./config.mjs').Report} report
 */
export function usePreviewSettings(config, given, report) {
  const { preview, server } = config
  refuseOthers(report, 'preview', preview, `port ${inherited}`)
  const settings = Object.fromEntries(words(inherited).map(name => [name, preview[name] ?? server[name]]))
  config.server = { ...settings, fs: {}, watch: {} }
  given.server = { port: given.preview?.port }

  for (const { plugin } of hooksOf(config.plugins, 'configurePreviewServer')) {
    report.warnings.push(`the plugin "${plugin.name}" uses configurePreviewServer, which esvue does not run`)
  }
  for (const [prefix, options] of Object.entries(settings.proxy ?? {})) {
    for (const hook of words('configure bypass').filter(name => options?.[name])) {
      report.warnings.push(`the proxy for ${prefix} has ${hook}, which only the development server runs`)
    }
  }
}
