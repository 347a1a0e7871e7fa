<template>
  <header>
    <img src="/favicon.svg" alt="" width="28" height="28" />
    <strong>[[.Name]]</strong>
    <nav>
      <RouterLink to="/">Home</RouterLink>
      <RouterLink to="/about">About</RouterLink>
    </nav>
  </header>
  <main>
    <RouterView />
  </main>
</template>

<style scoped>
header {
  display: flex;
  align-items: center;
  gap: 0.6rem;
  padding-block: 1.5rem;
}

nav {
  display: flex;
  gap: 0.25rem;
  margin-inline-start: auto;
}

nav a {
  padding: 0.35rem 0.8rem;
  border-radius: 2rem;
  color: var(--muted);
  text-decoration: none;
}

nav a[aria-current] {
  background: var(--line);
  color: var(--text);
}

main {
  padding-block: 3rem;
}
</style>
