// What the tools have in common. Each exports run(job, go), which gives an Output, or nothing if the code stays.

/**
 * @typedef {import('../../js/host.mjs').Go} Go
 * @typedef {{ code: string, path: string, root: string, map: boolean, options: number }} Job
 * @typedef {{ message: string, file?: string, line?: number, column?: number }} Warning
 * @typedef {{ code: string, map?: string, files?: string[], globs?: { dir: string, glob: string }[], warnings?: Warning[], unrepeatable?: boolean }} Output
 */

/** Remembers the result of a function that loads something, unless it fails. @template A, R @param {(arg: A) => Promise<R>} load */
export function once(load) {
  /** @type {Promise<R> | undefined} */
  let loading
  return (/** @type {A} */ arg) =>
    (loading ??= load(arg).catch(error => {
      loading = undefined
      throw error
    }))
}
