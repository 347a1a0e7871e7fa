package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

const shelfTemplate = `<script setup lang="ts">
import { computed, reactive, watch } from 'vue'
import type { Offer, ShelfProps } from '../model'
import { money } from '../money'
IMPORTS
const props = withDefaults(defineProps<ShelfProps>(), { currency: 'EUR' })
const emit = defineEmits<{ order: [offer: Offer, amount: number] }>()
const cart = reactive({ amount: 1, open: true })
const offers: Offer[] = [{ sku: 'NUMBER-a', cents: NUMBER }, { sku: 'NUMBER-b', cents: 250 }]
const total = computed(() => 'script-0 ' + money(offers[0].cents * cart.amount, props.currency))
watch(() => cart.amount, amount => emit('order', offers[0], amount))
</script>

<template>
  <article id="shelf-NUMBER" class="shelf" :class="{ closed: !cart.open }">
    <header @click="cart.open = !cart.open"><h3>template-0</h3><output>{{ total }}</output></header>
    <ul v-if="cart.open">
      <li v-for="offer in offers" :key="offer.sku">{{ offer.sku }}: {{ money(offer.cents, currency) }}</li>
    </ul>
    <label>Amount <input v-model.number="cart.amount" type="number" min="1"></label>
CHILDREN  </article>
</template>

<style scoped>
.shelf > header { order: 0; border-left: NUMBERpx solid transparent; }
.shelf.closed > header:hover { opacity: 0.6; }
.shelf :deep(output) { font-variant-numeric: tabular-nums; }
</style>
`

func shelfFile(i int) string { return fmt.Sprintf("src/shelves/Shelf%d.vue", i) }

// writeShop writes an app of that many components, each with imported prop types, state and scoped CSS.
func writeShop(b *testing.B, dir string, size int) {
	const branches = 8
	for name, text := range map[string]string{
		"package.json": `{ "name": "shop", "type": "module" }`,
		"index.html":   `<!doctype html><title>Shop</title><div id="app"></div><script type="module" src="/src/main.ts"></script>`,
		"src/main.ts":  "import { createApp } from 'vue'\nimport Shop from './shelves/Shelf0.vue'\ncreateApp(Shop, { aisle: 0 }).mount('#app')\n",
		"src/model.ts": "export interface Offer { sku: string; cents: number }\nexport interface ShelfProps { aisle: number; currency?: 'EUR' | 'USD' }\n",
		"src/money.ts": "export const money = (cents: number, currency: string) => `${cents / 100} ${currency}`\n",
		// Under this name only Vite reads it; esvue needs none.
		"peer.config.js": "import vue from '@vitejs/plugin-vue'\nexport default { plugins: [vue()], cacheDir: '.cache', build: { reportCompressedSize: false } }\n",
	} {
		testkit.Write(b, dir, name, text)
	}
	for i := range size {
		var imports, children strings.Builder
		for child := i*branches + 1; child <= (i+1)*branches && child < size; child++ {
			fmt.Fprintf(&imports, "import Shelf%d from './Shelf%[1]d.vue'\n", child)
			fmt.Fprintf(&children, "    <Shelf%d :aisle=\"aisle + 1\" @order=\"(offer, amount) => emit('order', offer, amount)\" />\n", child)
		}
		fill := strings.NewReplacer("NUMBER", fmt.Sprint(i), "IMPORTS", imports.String(), "CHILDREN", children.String())
		testkit.Write(b, dir, shelfFile(i), fill.Replace(shelfTemplate))
	}
}
