<script setup lang="ts">
import type { Note } from './api'

defineProps<{ note: Note }>()
defineEmits<{ remove: [] }>()
</script>

<template>
  <li>
    <span>{{ note.text }}</span>
    <button type="button" :aria-label="`Remove ${note.text}`" @click="$emit('remove')">×</button>
  </li>
</template>

<style scoped>
li {
  display: flex;
  justify-content: space-between;
  padding: 0.5rem 0;
  border-bottom: 1px solid #8884;
}

button {
  border: 0;
  background: none;
  cursor: pointer;
}
</style>
