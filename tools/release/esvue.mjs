#!/usr/bin/env node
// The command of the npm package: it runs the program from this platform's package.
import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'

const platformPackage = `@esvue/${process.platform}-${process.arch}`
const onWindows = process.platform === 'win32'
const args = process.argv.slice(2)

function findProgram() {
  try {
    return createRequire(import.meta.url).resolve(`${platformPackage}/bin/esvue${onWindows ? '.exe' : ''}`)
  } catch {
    console.error(`esvue: the package ${platformPackage} is missing. Install again on this machine, with optional dependencies.`)
    process.exit(1)
  }
}

const program = findProgram()
if (onWindows) {
  process.on('SIGINT', () => {}) // the program gets it too, and decides when to end
  const { error, status } = spawnSync(program, args, { stdio: 'inherit' })
  if (error) throw error
  process.exitCode = status ?? 1
} else {
  // The program takes this process's place, so signals reach it and no idle Node is left.
  process.execve?.(program, ['esvue', ...args], process.env)
}
