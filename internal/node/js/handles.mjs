// Values that stay in the child, such as a config's functions. Go refers to them by number.
import { traced } from './load.mjs'

/** @type {any[]} The handle 0 stands for nothing. */
const values = [undefined]

/** @param {unknown} value */
export const keep = value => (value === undefined ? 0 : values.push(value) - 1)

/** @param {number} handle */
export const kept = handle => values[handle]

/** Calls a kept function. @param {{ handle: number, args: unknown[] }} request */
export async function invoke({ handle, args }) {
  try {
    return await values[handle](...args)
  } catch (thrown) {
    throw traced(thrown)
  }
}
