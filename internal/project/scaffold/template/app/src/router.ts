import { createRouter, createWebHistory } from 'vue-router'
import HomePage from './pages/HomePage.vue'

export const router = createRouter({
  history: createWebHistory(import.meta.env.BASE_URL),
  routes: [
    { path: '/', component: HomePage },
    // A dynamic import gives a page its own chunk, which loads on the first visit.
    { path: '/about', component: () => import('./pages/AboutPage.vue') },
    { path: '/:path(.*)', component: () => import('./pages/NotFoundPage.vue') },
  ],
})
