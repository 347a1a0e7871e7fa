// Package css rewrites style sheets as Vue and Vite do: scoping, v-bind() and CSS modules.
package css
