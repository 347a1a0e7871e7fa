package graph

import (
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

func TestRelinks(t *testing.T) {
	for _, edit := range []struct {
		before, after string
		want          bool
	}{
		{`import { a } from "a"; export const b = 1`, `import { a } from "a"; export const b = a + 2`, false},
		{`export function f() { return 1 }; export default 1`, `export function f(x: 1) {}; export default 2`, false},
		{`import { a } from "a"`, `import { b as a } from "a"`, true},
		{`export const { a } = x`, `export const { b } = x`, true},
		{`export class A {}`, `export class B {}`, true},
		{`export default 1`, `const a = 1`, true},
		{`let a; export { a }`, `let a; export { a as b }`, true},
	} {
		before := &content{result: api.OnLoadResult{Contents: &edit.before, Loader: api.LoaderTS}}
		after := &content{result: api.OnLoadResult{Contents: &edit.after, Loader: api.LoaderTS}}
		if got := relinks(before, after); got != edit.want {
			t.Errorf("from %s to %s: got %v", edit.before, edit.after, got)
		}
	}
}
