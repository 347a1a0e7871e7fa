// The child's entry: runs the functions that Go calls, and carries their calls back to Go. See child.go for frames.
import fs from 'node:fs'
import module from 'node:module'
import net from 'node:net'
import path from 'node:path'
import { StringDecoder } from 'node:string_decoder'
import { enable, measure } from './timings.mjs'

/**
 * @typedef {object} Go Calls the handlers of one request, or else those of the process.
 * @property {(name: string, args: unknown) => Promise<any>} call
 * @property {(name: string, args: unknown) => any} callSync Blocks the whole process until Go has answered. See node.go for where it may.
 *
 * @typedef {{ message: string, stack?: string, file?: string, line?: number, column?: number }} Failure
 * @typedef {{ id: number, name?: string, module?: string, within?: number, blocks?: boolean, value?: any, error?: Failure }} Frame
 */

const [marker, descriptor, timeout, measures] = process.argv.splice(2)
if (measures === 'true') enable()
module.enableCompileCache({ directory: path.resolve(import.meta.dirname, '../../compile-cache'), portable: true })

/** @type {Map<number, (answer: Frame) => void>} */
const waiting = new Map()
let lastID = 0

/** @param {Frame} frame */
function send(frame) {
  const bytes = Buffer.from(`${marker}${JSON.stringify({ ...frame, value: frame.value ?? null })}\n`)
  for (let at = 0; at < bytes.length; ) at += retrying(() => fs.writeSync(Number(descriptor), bytes, at))
}

/** Repeats a read or write on a pipe that is not ready. @param {() => number} transfer */
function retrying(transfer) {
  for (;;) {
    try {
      return transfer()
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EAGAIN') process.exit(1)
    }
  }
}

const buffer = Buffer.allocUnsafe(1 << 16)
const decoder = new StringDecoder()
let unfinished = ''

/** Takes the first `size` bytes of the buffer. It runs no user code, so it is never entered twice. @param {number} size */
function receive(size) {
  const lines = decoder.write(buffer.subarray(0, size)).split('\n')
  lines[0] = unfinished + lines[0]
  unfinished = lines.pop() ?? ''
  for (const line of lines) {
    /** @type {Frame} */
    const frame = JSON.parse(line)
    if (frame.name) {
      serve(frame)
    } else {
      waiting.get(frame.id)?.(frame)
      waiting.delete(frame.id)
    }
  }
  return true
}

// With onread, the stream holds nothing back, so a synchronous read can carry on where it stopped.
const input = new net.Socket(/** @type {any} */ ({ fd: 0, readable: true, writable: false, onread: { buffer, callback: receive } }))
input.on('close', () => process.exit(0)).resume()
// Whoever asks for the standard input must not get at the frames.
Object.defineProperty(process, 'stdin', { value: new net.Socket(), configurable: true })

// Long work in Node's own threads, such as compression, is no hang. Any frame tells Go so.
const interval = Number(timeout) / 4
let used = process.cpuUsage()
setInterval(() => {
  const { user, system } = process.cpuUsage(used)
  used = process.cpuUsage()
  if ((user + system) / 1000 > interval / 50) send({ id: 0 })
}, interval).unref()

/** @param {number} within @returns {Go} */
function goWithin(within) {
  /** @type {(name: string, value: unknown, take: (answer: Frame) => void, blocks?: boolean) => number} */
  const ask = (name, value, take, blocks) => {
    waiting.set(++lastID, take)
    send({ id: lastID, name, within, blocks, value })
    return lastID
  }
  /** @param {Frame} answer */
  const valueOf = ({ value, error }) => {
    if (error) throw new Error(error.message)
    return value
  }
  return {
    call: (name, args) => new Promise(resolve => ask(name, args, resolve)).then(valueOf),
    callSync(name, args) {
      let answer = { id: 0 }
      const id = ask(name, args, frame => (answer = frame), true)
      const pipe = /** @type {any} */ (input)._handle
      pipe.setBlocking(true)
      while (waiting.has(id)) receive(retrying(() => fs.readSync(0, buffer)) || process.exit(0))
      pipe.setBlocking(false)
      return valueOf(answer)
    },
  }
}

/** @type {Record<string, Promise<any>>} */
const modules = {}

/** @param {Frame} call */
async function serve({ id, module = '', name = '', value }) {
  try {
    const exports = await (modules[module] ??= import(new URL(`../../${module}`, import.meta.url).href))
    const run = () => exports[name](value, goWithin(id))
    send({ id, value: await (module.startsWith('node/preprocess/') ? measure('preprocessor', path.basename(module, '.mjs'), run) : run()) })
  } catch (thrown) {
    send({ id, error: failureOf(thrown) })
  }
}

/** @param {any} thrown @returns {Failure} */
function failureOf(thrown) {
  const { file, line, column } = thrown?.place ?? {}
  return {
    message: String(thrown?.message ?? thrown),
    stack: String(thrown?.stack ?? ''),
    file: typeof file === 'string' ? file : '',
    line: Math.trunc(line) || 0,
    column: Math.trunc(column) || 0,
  }
}
