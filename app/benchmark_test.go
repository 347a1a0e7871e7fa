package app

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

// BenchmarkBuild builds a tree of components with scoped styles, from nothing. In "lazy", the leaves are lazy chunks.
func BenchmarkBuild(b *testing.B) {
	for _, kind := range []string{"static", "lazy"} {
		for _, size := range []int{20, 1000} {
			b.Run(kind+"/"+strconv.Itoa(size), func(b *testing.B) {
				options := Options{Root: testkit.Project(b, componentTree(size, kind == "lazy")), NoWrite: true}
				b.ReportAllocs()
				for b.Loop() {
					if err := Build(options).Err(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func componentTree(size int, lazy bool) string {
	var archive strings.Builder
	archive.WriteString(`-- index.html --
<script type="module" src="/main.ts"></script>
-- main.ts --
import { createApp } from "vue"
import Root from "./C0.vue"
createApp(Root).mount("body")
`)
	for i := range size {
		var imports, tags string
		for child := i*10 + 1; child <= i*10+10 && child < size; child++ {
			if lazy && child*10 >= size {
				imports += fmt.Sprintf("const C%d = defineAsyncComponent(() => import('./C%[1]d.vue'))\n", child)
			} else {
				imports += fmt.Sprintf("import C%d from './C%[1]d.vue'\n", child)
			}
			tags += fmt.Sprintf(`<C%d :title="title" />`, child)
		}
		fmt.Fprintf(&archive, `-- C%d.vue --
<script setup lang="ts">
import { defineAsyncComponent, ref } from "vue"
%sdefineProps<{ title?: string }>()
const rows = ref([{ id: 1, text: "row %[1]d" }])
</script>
<template>
  <section class="box" :class="{ full: rows.length > 3 }">
    <h2 @click="rows.pop()">{{ title }}</h2>
    <input v-for="row in rows" :key="row.id" v-model="row.text">
    %[3]s
  </section>
</template>
<style scoped>
.box { margin: %[1]dpx; padding: 2px }
.box > h2 { color: navy }
.full :deep(input) { width: 50%% }
</style>
`, i, imports, tags)
	}
	return archive.String()
}
