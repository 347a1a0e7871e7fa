<script setup lang="ts">
import { ref } from 'vue'
import { addNote, listNotes, removeNote, type Note } from './api'
import NoteItem from './NoteItem.vue'

defineProps<{ started?: string }>()

const notes = ref<Note[]>([])
const draft = ref('')
const problem = ref('')

async function show(answer: Promise<Note[]>) {
  try {
    notes.value = await answer
    problem.value = ''
  } catch (error) {
    problem.value = String(error)
  }
}

async function submit() {
  await show(addNote(draft.value))
  if (!problem.value) draft.value = ''
}

show(listNotes())
</script>

<template>
  <h1>Notes</h1>
  <form @submit.prevent="submit">
    <input v-model.trim="draft" aria-label="New note" placeholder="Write a note" required />
    <button>Add</button>
  </form>
  <p v-if="problem" role="alert">{{ problem }}</p>
  <ul>
    <NoteItem v-for="note in notes" :key="note.id" :note @remove="show(removeNote(note.id))" />
  </ul>
  <small>The server started at {{ started }}.</small>
</template>

<style scoped>
form {
  display: flex;
  gap: 0.5rem;
}

input {
  flex: 1;
  padding: 0.4rem 0.6rem;
}

ul {
  padding: 0;
}
</style>
