<script setup lang="ts">
import { onMounted, ref } from 'vue'

const message = ref('Asking the server…')

async function ask() {
  try {
    const response = await fetch('/api/hello')
    if (!response.ok) throw new Error(`status ${response.status}`)
    const greeting: { message: string } = await response.json()
    message.value = greeting.message
  } catch (error) {
    message.value = `The request failed: ${error}`
  }
}

onMounted(ask)
</script>

<template>
  <section class="card">
    <h2>API</h2>
    <p role="status">{{ message }}</p>
    <button type="button" @click="ask">Ask again</button>
  </section>
</template>
