<script setup lang="ts">
import ClickCounter from '../components/ClickCounter.vue'
[[- if .Go]]
import ServerGreeting from '../components/ServerGreeting.vue'
[[- end]]
</script>

<template>
  <h1>Your app is running.</h1>
  <p>Edit <code>[[if .Go]]web/[[end]]src/pages/HomePage.vue</code>. In development, each save shows here at once.</p>
  <div class="cards">
    <ClickCounter :step="1" />
    [[- if .Go]]
    <ServerGreeting />
    [[- end]]
  </div>
</template>
