<template>
  <h1>Page not found</h1>
  <p>There is nothing at <code>{{ $route.path }}</code>. <RouterLink to="/">Go to the home page.</RouterLink></p>
</template>
