// Values that stay in the child, such as a config's functions. Go refers to them by number.

/** @type {any[]} The handle 0 stands for nothing. */
const values = [undefined]

/** @param {unknown} value */
export const keep = value => (value === undefined ? 0 : values.push(value) - 1)

/** @param {number} handle */
export const kept = handle => values[handle]

/** Calls a kept function. @param {{ handle: number, args: unknown[] }} request */
export const invoke = ({ handle, args }) => values[handle](...args)
