export interface Note {
  id: number
  text: string
}

async function call(method: string, path = '', body?: object): Promise<Note[]> {
  const response = await fetch(`/api/notes${path}`, { method, body: body && JSON.stringify(body) })
  if (!response.ok) throw new Error(await response.text())
  return response.json()
}

export const listNotes = () => call('GET')
export const addNote = (text: string) => call('POST', '', { text })
export const removeNote = (id: number) => call('DELETE', `/${id}`)
