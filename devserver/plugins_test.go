package devserver

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/esvue/esvue/app"
)

func TestCustomBlockEditsAndAChildThatDies(t *testing.T) {
	s := browse(t, `
-- vite.config.mjs --
let prefix
export default {
  plugins: [{
    name: 'labels',
    buildStart: () => void (prefix = 'label '),
    transform(text, id) {
      if (!id.includes('type=label')) return
      if (text === 'fatal') process.exit(9)
      return 'export default component => { component.label = ' + JSON.stringify(prefix + text) + ' }'
    },
  }],
}
-- src/App.vue --
<template><p>{{ $options.label }}</p></template>
<label>first</label>
`)
	s.WantText("p", "label first")
	s.edit("src/App.vue", "first", "second")
	s.WantText("p", "label second")
	s.edit("src/App.vue", "second", "fatal")
	s.wantOverlay("ended unexpectedly")
	s.edit("src/App.vue", "fatal", "third")
	s.WantText("p", "label third")
	s.wantNoReload()
}

func TestMiddleware(t *testing.T) {
	s := start(t, `
-- vite.config.js --
import { text } from 'node:stream/consumers'
let seen = 0
export default { plugins: [{
  name: 'api',
  configureServer(server) {
    server.middlewares.use('/api', async (request, response) => response.end([++seen, request.method, request.url, await text(request)].join()))
    server.middlewares.use('/old.txt', (request, response, next) => next(new Error('gone for good')))
    server.middlewares.use('/where', (request, response) => response.end(server.resolvedUrls.local[0] + server.httpServer.address().port))
    server.middlewares.use('/lacking', () => server.ssrTransform())
    server.middlewares.use('/code', async (request, response) => response.end((await server.transformRequest('/src/typed.ts')).code))
    server.middlewares.use('/shout.txt', (request, response, next) => {
      const write = response.write.bind(response)
      response.write = chunk => write(String(chunk).toUpperCase())
      next()
    })
    return () => server.middlewares.use((request, response, next) => (request.url.endsWith('.txt') ? response.end('no ' + request.url) : next()))
  },
  transformIndexHtml: (html, { server, originalUrl }) => html + server.config.mode + originalUrl,
}] }
-- src/typed.ts --
export const mode: string = import.meta.env.MODE
-- public/shout.txt --
quiet
`, app.Options{})
	s.wantGet("/api/a?b", 403, "origin", "Origin", "http://other.test")
	s.wantGet("/api/a?b", 403, "host", "Host", "other.test")
	s.wantGet("/api/a?b", 200, "1,GET,/a?b,")
	s.wantGet("/old.txt", 500, "gone for good")
	s.wantGet("/where", 200, s.url+"/"+s.url[strings.LastIndexByte(s.url, ':')+1:])
	s.wantGet("/lacking", 500, "server.ssrTransform is not supported")
	s.wantGet("/code", 200, `mode = "development"`)
	s.wantGet("/shout.txt", 200, "QUIET")
	s.wantGet("/missing.txt", 200, "no /missing.txt")
	s.wantGet("/users/7?tab=1", 200, "development/users/7?tab=1")

	// The private ports answer nobody but each other.
	for _, port := range []int{s.server.backdoor.port, s.server.site.Load().project.routes.Load().Port} {
		if response, err := http.Get(fmt.Sprintf("http://127.0.0.1:%d/shout.txt", port)); err == nil {
			if must(t, response.Body.Close()); response.StatusCode != http.StatusForbidden {
				t.Errorf("the port %d answers with %d", port, response.StatusCode)
			}
		}
	}
}

func TestPluginsChooseUpdates(t *testing.T) {
	s := browse(t, `
-- vite.config.js --
const heard = []
let count = 0
export default { plugins: [{
  name: 'chooser',
  resolveId: id => (id.startsWith('virtual:') ? '\0' + id : undefined),
  load: id => ({ '\0virtual:count': 'export default ' + count, '\0virtual:mark': 'document.title = "marked"' })[id],
  transformIndexHtml: () => [{ tag: 'script', attrs: { type: 'module', src: '/@id/virtual:mark' } }],
  configureServer(server) {
    server.watcher.on('all', (kind, file) => file.endsWith('.note') && server.ws.send('heard', (heard.push(kind), heard.join())))
    server.ws.on('add', (more, client) => {
      count += more
      server.reloadModule(server.moduleGraph.getModuleById('\0virtual:count'))
      client.send('importers', [...server.moduleGraph.getModuleById('\0virtual:count').importers].map(({ url }) => url))
    })
    server.ws.on('restart', () => server.restart())
  },
  async hotUpdate({ file, read }) {
    if (!file.endsWith('held.js')) return
    this.environment.hot.send('heard', await read())
    return []
  },
}] }
-- src/held.js --
export default 'old'
-- src/App.vue --
<script setup>
import count from 'virtual:count'
import held from './held'
window.send = import.meta.hot.send
for (const event of ['heard', 'importers']) import.meta.hot.on(event, data => (window[event] = data))
</script>
<template><h1>{{ count }} {{ held }}</h1></template>
`)
	s.Want("document.title", "marked")
	s.Eval("send('add', 2)")
	s.WantText("h1", "2 old")
	s.Want("window.importers?.join()", "/src/App.vue")

	s.write("a.note", "1")
	s.Want("window.heard", "add")
	s.remove("a.note")
	s.Want("/^add,(change,)*unlink$/.test(heard)", "true")

	s.write("src/held.js", "export default 'new'")
	s.Want("window.heard", "export default 'new'")
	s.Eval("send('add', 1)")
	s.WantText("h1", "3 old")
	s.wantNoReload()

	s.Eval("send('restart')")
	s.wantReload()
	s.WantText("h1", "0 new")
}

func TestSSRLoadModule(t *testing.T) {
	s := start(t, `
-- vite.config.js --
export default { plugins: [{
  name: 'handlers',
  transform: (code, id, { ssr }) => code.replace('WHERE', ssr ? 'server' : 'browser'),
  configureServer(server) {
    server.middlewares.use('/run', async ({ url }, response) => response.end(await (await server.ssrLoadModule('/api' + url)).default()))
  },
}] }
-- api/store.ts --
export const store = { count: 0 as number }
-- api/add.ts --
import { store } from './store'
export default () => 'added ' + ++store.count
-- api/page.ts --
import { createSSRApp } from 'vue'
import { renderToString } from 'vue/server-renderer'
import App from '../src/App.vue'
import { store } from './store'
export default async () => (await renderToString(createSSRApp(App))) + ' WHERE ' + store.count + import.meta.env.SSR
`, app.Options{})
	s.wantGet("/run/add.ts", 200, "added 1")
	s.wantGet("/run/page.ts", 200, "<h1>hello</h1> server 1true")
	s.wantGet("/run/none.ts", 500, "Failed to load url /api/none.ts")
	s.edit("src/App.vue", "hello", "again")
	eventually(t, "the edit shows, and the store is the same", func() bool {
		_, body := s.request("GET", "/run/page.ts")
		return body == "<h1>again</h1> server 1true"
	})
}

func TestServerComesBackAfterItsChildDies(t *testing.T) {
	s := browse(t, `
-- vite.config.js --
export default { plugins: [{
  name: 'mortal',
  configureServer(server) {
    server.middlewares.use('/ping', (_, response) => response.end('pong'))
    server.middlewares.use('/die', (_, response) => response.end('bye', () => process.exit(4)))
  },
}] }
`)
	s.wantGet("/die", 200, "bye")
	s.wantOverlay("exit status 4")
	s.edit("src/App.vue", "hello", "again")
	s.WantText("h1", "again")
	s.wantNoOverlay()
	s.wantGet("/ping", 200, "pong")
}
