package app

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

func TestUnusedPartsOfABarrelAreDropped(t *testing.T) {
	root := testkit.Dir(t, smallApp+`
-- node_modules/kit/package.json --
{ "module": "index.mjs", "sideEffects": false }
-- node_modules/kit/index.mjs --
import { button } from "./button.mjs"
import all from "./all.mjs"
const install = all.install
export const version = all.version
export { button, install }
-- node_modules/kit/button.mjs --
export const button = "the button"
-- node_modules/kit/all.mjs --
export default { version: 1, install: "everything else" }
`)
	for name, wantAll := range map[string]bool{"button": false, "install": true} {
		testkit.Write(t, root, "src/main.js", "import { "+name+" } from 'kit'; console.log("+name+")")
		if code := contentsOf(t, mustBuild(t, Options{Root: root}), "assets/index-#.js"); strings.Contains(code, "everything else") != wantAll {
			t.Errorf("importing %s gave %s", name, code)
		}
	}
}
