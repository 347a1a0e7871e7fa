import { defaultOf, loadPackage } from '../../js/load.mjs'
import { loadPostCSS, located, mapOptions } from './postcss.mjs'

/** @param {import('./tool.mjs').Job} job @returns {Promise<import('./tool.mjs').Output>} */
export async function run(job) {
  const [postcss, sugarss] = await Promise.all([loadPostCSS(job.root), loadPackage('sugarss', job.root)])
  try {
    const result = await postcss().process(job.code, { parser: defaultOf(sugarss), from: job.path, to: job.path, map: mapOptions(job) })
    return { code: result.css, map: result.map?.toString() }
  } catch (thrown) {
    throw located(thrown)
  }
}
