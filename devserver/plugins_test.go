package devserver

import "testing"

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
