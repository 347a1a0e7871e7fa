// What the client shares with the server (tab.go), with the code that the server generates, and with Vue.

export type Exports = Record<string, any>

/** What a page says of itself in each report. */
export interface State {
  epoch: string
  readAt: number
  patched: number
  entries: string[]
  failed: string[]
  threw: string
}

/** A message to the server. The other kind is a custom event: `{ event, data }`. */
export interface Report extends State {
  ran: { id: string; hash: string; shape: string; after: number; acceptsSelf: boolean; accepts: string[]; exports?: string[] }[]
  invalidated: string[]
}

/** A message from the server. */
export interface Update {
  reload?: boolean
  problems?: Problem[]
  order?: SheetOrder
  prune?: string[]
  patch?: Patch
  links?: string[]
  payload?: object
}

export interface Patch {
  number: number
  code?: string
  url?: string
  steps: { id: string; swap: boolean }[]
  notify: { id: string; specifier: string; import: string }[]
}

/** What precedes an entry's script. */
export interface Start {
  piece: string
  epoch: string
  entry: string
  grouped: boolean
  order: SheetOrder
}

/** The answer to a request for modules. After an error it has no piece. */
export interface Loaded {
  piece: string
  script: string
  problems: Problem[]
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
