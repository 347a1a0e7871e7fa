import { createApp } from 'vue'
import './base.css'
import App from './App.vue'

const root = document.querySelector<HTMLElement>('#app')!
createApp(App, { started: root.dataset.started }).mount(root)
