// Compiles the files that are named after the peer and the thread count: once to warm up, then again against the clock.
// Prints the milliseconds. Reading the files is timed, as it is for esvue; starting Node and loading the peer are not.
import fs from 'node:fs'
import { createRequire } from 'node:module'

const require = createRequire(`${process.cwd()}/`)
const [peer, threads, ...paths] = process.argv.slice(2)
const read = () => paths.map(path => ({ path, source: fs.readFileSync(path, 'utf8') }))

function vize() {
  const options = { threads: Number(threads), isProd: true, isTs: true, inlineTemplate: true, includeStyles: true }
  require('@vizejs/native').compileSfcBatchWithResults(read(), options)
}

function vue() {
  const sfc = require('vue/compiler-sfc')
  sfc.parseCache.clear()
  for (const { path: filename, source } of read()) {
    const { descriptor } = sfc.parse(source, { filename, sourceMap: false })
    const common = { id: 'bench', filename, isProd: true, sourceMap: false }
    const script = (descriptor.script || descriptor.scriptSetup) && sfc.compileScript(descriptor, { ...common, inlineTemplate: true })
    if (descriptor.template && !descriptor.scriptSetup) {
      const compilerOptions = { bindingMetadata: script?.bindings, sourceMap: false }
      sfc.compileTemplate({ ...common, ast: descriptor.template.ast, source: descriptor.template.content, compilerOptions })
    }
    for (const { content, scoped, lang } of descriptor.styles) if (!lang) sfc.compileStyle({ ...common, source: content, scoped })
  }
}

const compile = { vize, vue }[peer]
compile()
const start = performance.now()
compile()
console.log(performance.now() - start)
