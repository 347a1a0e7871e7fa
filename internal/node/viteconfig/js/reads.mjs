// Notices which files a load hook reads. Plugins often leave those unnamed, and watch them through Vite's own server.
import { AsyncLocalStorage } from 'node:async_hooks'
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

/** @type {AsyncLocalStorage<string[]>} */
const reads = new AsyncLocalStorage()

/** Call it before plugins are loaded, as they may keep the functions. */
export function noticeReads() {
  for (const [owner, name] of /** @type {[any, string][]} */ ([[fs, 'readFile'], [fs, 'readFileSync'], [fs.promises, 'readFile']])) {
    owner[name] = new Proxy(owner[name], {
      apply(read, self, args) {
        const file = args[0] instanceof URL ? fileURLToPath(args[0]) : args[0]
        if (typeof file === 'string' && !file.includes('node_modules')) reads.getStore()?.push(path.resolve(file))
        return Reflect.apply(read, self, args)
      },
    })
  }
  syncBuiltinESMExports()
  return recordingReads
}

/** @template T @param {string[]} files Takes the paths that `work` reads. @param {() => T} work */
const recordingReads = (files, work) => reads.run(files, work)
