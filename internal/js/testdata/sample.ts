import { computed, nextTick, onMounted, ref, shallowRef, watch } from 'vue'
import type { Ref } from 'vue'
import OptionRow from './OptionRow.vue'
import { useDebounced, useOutsideClick } from '../composables'

export interface Option<T = string> {
  /** What the list shows. */
  label: string
  value: T
  /**
   * A disabled option stays in the list, and cannot be chosen.
   * @default false
   */
  disabled?: boolean
  group?: 'recent' | 'all' | null
  render?: (option: Option<T>, index: number) => string
}

type Loader = (query: string, signal?: AbortSignal) => Promise<Option[]>

const props = withDefaults(defineProps<{
  options: Option[]
  load?: Loader
  limit?: number
  size?: 'small' | 'medium' | 'large'
  labels?: Partial<Record<'empty' | 'loading', string>>
}>(), { limit: 50, size: 'medium', labels: () => ({}) })

const emit = defineEmits<{
  (event: 'select', option: Option): void
  (event: 'close'): void
}>()

const query = ref('')
const active = ref(-1)
const loaded = shallowRef<Option[]>([])
const root: Ref<HTMLElement | null> = ref(null)

// Remote results come after local ones, so that the list does not jump.
const matches = computed(() => {
  const needle = query.value.trim().toLowerCase()
  return [...props.options, ...loaded.value]
    .filter(option => !needle || option.label.toLowerCase().includes(needle))
    .slice(0, props.limit)
})

const classes = computed(() => ({
  [`picker--${props.size}`]: true,
  'picker--empty': matches.value.length === 0,
}))

function move(step: number) {
  for (let i = 0; i < matches.value.length; i++) {
    active.value = (active.value + step + matches.value.length) % matches.value.length
    if (!matches.value[active.value]?.disabled)
      break
  }
  nextTick(() => root.value?.querySelector<HTMLElement>('[aria-selected=true]')?.focus())
}

function onKeydown(event: KeyboardEvent) {
  switch (event.key) {
    case 'ArrowDown':
    case 'ArrowUp':
      move(event.key === 'ArrowUp' ? -1 : 1)
      break
    case 'Enter':
      emit('select', matches.value[active.value]!)
  }
}

watch(useDebounced(query, 200), async (text, _, onCleanup) => {
  const controller = new AbortController()
  onCleanup(() => controller.abort())
  try {
    loaded.value = (await props.load?.(text.replace(/\s+/g, ' '), controller.signal)) ?? []
  } catch (error) {
    console.warn('The options did not load:', (error as Error).message)
  }
}, { immediate: true })

onMounted(() => useOutsideClick(root, () => emit('close')))
defineExpose({ move, classes, onKeydown, row: OptionRow })
