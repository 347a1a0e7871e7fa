// Runs programs one after the other, and prints what each logged. A program loads its entries and makes its dynamic
// imports in an order that its seed decides.
import fs from 'node:fs'
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'

const require = createRequire(import.meta.url)
let lines, loaders, pending

function show(value, depth = 0) {
  if (typeof value === 'function') return 'function'
  if (typeof value !== 'object' || value === null) return String(value)
  if (depth > 2) return '...'
  const keys = Object.getOwnPropertyNames(value).filter(key => !['module.exports', '__esModule', 'length'].includes(key))
  return `{${keys.sort().map(key => `${key}:${show(read(() => value[key]), depth + 1)}`)}}`
}

// A bundle has no dead zone: there a variable is undefined until it is set.
function read(get) {
  try {
    return get()
  } catch (error) {
    if (!/before initialization/.test(error.message)) throw error
  }
}

function use(label, namespace) {
  log(label, namespace)
  for (const key of Object.keys(namespace).sort()) if (typeof namespace[key] === 'function') log(key, namespace[key]())
}

Object.assign(globalThis, {
  read,
  use,
  log: (label, value) => void lines.push(`${label} ${show(value)}`),
  later: (label, load) => void loaders.set(label, load),
  track: promise => void pending.push(promise),
})

async function run({ entries, seed }) {
  loaders = new Map(entries.map((file, i) => [`entry ${i}`, () => (file.endsWith('.cjs') ? require(file) : import(pathToFileURL(file)))]))
  for (let turn = 0; loaders.size && turn < 12; turn++) {
    seed = (seed * 48271 + 11) % 2147483647
    const label = [...loaders.keys()].sort()[seed % loaders.size]
    const load = loaders.get(label)
    loaders.delete(label)
    const namespace = await load()
    while (pending.length) await pending.pop()
    use(label, namespace)
  }
}

const logs = []
let stuck
process.on('beforeExit', () => stuck && setImmediate(stuck, Error('it waits for ever')))
process.on('unhandledRejection', error => lines.push(`error ${error}`))
for (const program of JSON.parse(fs.readFileSync(process.argv[2], 'utf8'))) {
  lines = []
  pending = []
  delete globalThis.setting
  await Promise.race([run(program), new Promise((_, reject) => (stuck = reject))]).catch(error => lines.push(`error ${error}`))
  logs.push(lines)
}
stuck = undefined
console.log(JSON.stringify(logs))
