<template>
  <h1>About</h1>
  <p>This page has a chunk of its own, which loaded when you came here. Add more pages in <code>router.ts</code>.</p>
</template>
