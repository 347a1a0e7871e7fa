// Tells how long each plugin and tool keeps this process busy, also in the callbacks and promises that it starts.
import { createHook, executionAsyncResource } from 'node:async_hooks'

/** @typedef {{ kind: string, name: string, calls: number, wall: number, cpu: number, open: number, since: number }} Account In ms. */

/** @type {Map<string, Account>} */
const accounts = new Map()
const owner = Symbol('owner')
let enabled = false
/** @type {Account | undefined} */
let running
let since = 0

/** Charges the time since the last switch. @param {Account | undefined} account */
function switchTo(account) {
  const now = performance.now()
  if (running) running.cpu += now - since
  running = account
  since = now
}

/** Following promises slows them, so nothing is measured until this is called. */
export function enable() {
  enabled = true
  createHook({
    init: (_id, _type, _trigger, resource) => void Reflect.set(resource, owner, running),
    before: () => switchTo(Reflect.get(executionAsyncResource(), owner)),
    after: () => switchTo(undefined),
  }).enable()
}

/** @template T @param {string} kind @param {string} name @param {() => T} work @returns {T} */
export function measure(kind, name, work) {
  if (!enabled) return work()
  const account = accounts.get(kind + name) ?? { kind, name, calls: 0, wall: 0, cpu: 0, open: 0, since: 0 }
  accounts.set(kind + name, account)
  account.calls++
  if (account.open++ === 0) account.since = performance.now()
  const close = () => void (--account.open === 0 && (account.wall += performance.now() - account.since))
  const outer = running
  /** @type {any} */
  let result
  switchTo(account)
  try {
    return (result = work())
  } finally {
    switchTo(outer)
    Promise.resolve(result).then(close, close)
  }
}

/** Returns Go's timing.Timing values, and starts afresh. */
export function take() {
  const timings = [...accounts.values()].map(({ kind, name, calls, wall, cpu }) => ({ kind, name, calls, wall: Math.round(wall * 1e6), cpu: Math.round(cpu * 1e6) }))
  accounts.clear()
  return timings
}
