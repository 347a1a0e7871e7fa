// What the client shares with the server (tab.go), with the code that the server generates, and with Vue.

export type Exports = Record<string, any>

/** A message to the server. */
export interface Report {
  bundle: string
  entries: string[]
  ran: { id: string; hash: string; shape: string; acceptsSelf: boolean; accepts: string[] }[]
  invalidated: string[]
  unsure: boolean
}

/** A message from the server. */
export interface Update {
  reload?: boolean
  problems?: Problem[]
  order?: SheetOrder
  chunks?: Record<string, string>
  prune?: string[]
  steps?: Step[]
  notify?: { id: string; specifier: string; import: string }[]
}

export interface Step {
  id: string
  code: string
  swap: boolean
}

export interface SheetOrder {
  sheets: string[]
  eager: number
}

export interface Problem {
  text: string
  notes: string
  file: string
  line: number
  column: number
  before: string
  marked: string
  after: string
}

declare global {
  var __esvue: object
  var __esvue_hot: unknown
  var __VUE_HMR_RUNTIME__:
    | { createRecord(id: string, component: object): void; rerender(id: string, render: unknown): void; reload(id: string, component: object): void }
    | undefined
}
