<script setup lang="ts">
import { ref } from 'vue'

defineProps<{ step: number }>()

const count = ref(0)
</script>

<template>
  <section class="card">
    <h2>State</h2>
    <p>Edit a template, and the count stays.</p>
    <button type="button" @click="count += step">Count: {{ count }}</button>
  </section>
</template>
