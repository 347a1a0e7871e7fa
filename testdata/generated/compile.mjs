// Compiles the components in a JSON file with Vue's own compiler, as Vite would, and prints their modules.
import { readFileSync } from 'node:fs'
import { compileScript, compileTemplate, parse, parseCache } from '@vue/compiler-sfc'

const { sources, ssr, id } = JSON.parse(readFileSync(process.argv[2], 'utf8'))
const isProd = process.env.NODE_ENV === 'production'

function compile(source) {
  const filename = 'Random.vue'
  parseCache.clear()
  const { descriptor, errors } = parse(source, { filename, sourceMap: false })
  if (errors.length) throw errors[0]

  const scoped = descriptor.styles.some(style => style.scoped)
  const inlineTemplate = isProd && !!descriptor.scriptSetup
  const templateOptions = { id, filename, scoped, isProd, ssr, slotted: descriptor.slotted, ssrCssVars: descriptor.cssVars }
  const script = compileScript(descriptor, { id, isProd, inlineTemplate, templateOptions, genDefaultAs: 'main', sourceMap: false })
  const parts = [script.content]
  if (!inlineTemplate) {
    const { content, ast } = descriptor.template
    const template = compileTemplate({ ...templateOptions, source: content, ast, compilerOptions: { bindingMetadata: script.bindings } })
    if (template.errors.length) throw template.errors[0]
    parts.push(template.code, ssr ? 'main.ssrRender = ssrRender' : 'main.render = render')
  }
  if (scoped) parts.push(`main.__scopeId = 'data-v-${id}'`)
  return [...parts, 'export default main'].join('\n;')
}

process.stdout.write(JSON.stringify(sources.map(source => {
  try {
    return compile(source)
  } catch {
    return ''
  }
})))
