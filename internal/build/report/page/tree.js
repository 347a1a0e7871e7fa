// Arranges the parts of the output's files as a tree of files, packages, folders and modules.

/**
 * @typedef {'size' | 'gzip'} Measure
 * @typedef {{ name: string, size: number, gzip: number, public?: boolean, parts: [module: number, size: number, gzip: number][] }} OutputFile
 *
 * @typedef {object} Report As report.go writes it. An index of -1 stands for none.
 * @property {string} project
 * @property {OutputFile[]} files
 * @property {{ name: string, package: number, step: number }[]} modules
 * @property {{ name: string, version: string, folder: string }[]} packages
 * @property {{ module: number, importer: number, dynamic?: boolean }[]} steps
 * @property {{ name: string, files: number[] }[]} pages
 * @property {{ Kind: string, Name: string, Calls: number, Wall: number, CPU: number }[]} timings In nanoseconds.
 *
 * @typedef {object} Branch
 * @property {string} name
 * @property {number} size
 * @property {number} gzip
 * @property {Branch | null} parent
 * @property {Map<string, Branch>} children
 * @property {number} module Of a leaf; else -1.
 * @property {Set<OutputFile>} [files] Those that hold a leaf.
 */

/** @param {Report} report @param {number} index */
export function moduleName({ modules, packages }, index) {
  const { name, package: owner } = modules[index]
  return owner < 0 ? name : `${packages[owner].name}/${name}`
}

/** @param {string} name @param {Branch | null} parent @returns {Branch} */
const newBranch = (name, parent) => ({ name, parent, size: 0, gzip: 0, children: new Map(), module: -1 })

/** @param {Branch} branch @param {string} name */
function childOf(branch, name) {
  const child = branch.children.get(name) ?? newBranch(name, branch)
  branch.children.set(name, child)
  return child
}

/** The names on the way from a file to one of its modules. @param {Report} report @param {number} index */
function placeOf({ modules, packages }, index) {
  const { name, package: owner } = modules[index]
  const [file] = name.split('?')
  const folders = file.split('/')
  folders[folders.length - 1] += name.slice(file.length)
  return owner < 0 ? folders : [`${packages[owner].name} ${packages[owner].version}`.trim(), ...folders]
}

/** @param {Report} report @param {OutputFile[]} files @param {boolean} byFile @param {(text: string) => boolean} matches */
export function buildTree(report, files, byFile, matches) {
  const root = newBranch('All', null)
  for (const file of files) {
    for (const [module, size, gzip] of file.parts) {
      const owner = report.packages[report.modules[module]?.package]
      if (!matches(module < 0 ? file.name : `${file.name} ${moduleName(report, module)} ${owner?.folder ?? ''}`)) continue
      let names = file.public ? ['(public folder)', file.name] : byFile ? [file.name] : []
      if (module >= 0) names = [...names, ...placeOf(report, module)]
      else if (!byFile && !file.public) names = ['(no module)', file.name]
      else if (file.parts.length > 1) names.push('(imports, exports and helpers)')

      let branch = root
      for (const name of names) branch = childOf(branch, name)
      branch.module = module
      branch.files = (branch.files ?? new Set()).add(file)
      for (let up = /** @type {Branch | null} */ (branch); up; up = up.parent) {
        up.size += size
        up.gzip += gzip
      }
    }
  }
  for (const top of root.children.values()) joinFolders(top, !byFile)
  return root
}

/** Makes one branch of "a", which holds only "b", which holds only "c.js". @param {Branch} branch @param {boolean} mayJoin */
function joinFolders(branch, mayJoin) {
  while (mayJoin && branch.children.size === 1 && !branch.files) {
    const [only] = branch.children.values()
    Object.assign(branch, { name: `${branch.name}/${only.name}`, children: only.children, module: only.module, files: only.files })
  }
  for (const child of branch.children.values()) {
    child.parent = branch
    joinFolders(child, true)
  }
}

/** @param {Iterable<Branch>} branches @param {Measure} measure */
export const largestFirst = (branches, measure) => [...branches].sort((a, b) => b[measure] - a[measure])

/** @param {Branch} branch @returns {Branch[]} */
export const leavesOf = branch => (branch.children.size ? [...branch.children.values()].flatMap(leavesOf) : [branch])

/** @param {number} bytes */
export function formatSize(bytes) {
  if (bytes < 1000) return `${bytes} B`
  return bytes < 1e6 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(2)} MB`
}
