package testkit

import (
	"strings"
	"testing"
)

func TestMain(m *testing.M) { Main(m) }

func TestProjectSeesPackages(t *testing.T) {
	dir := Project(t, "-- src/a.mjs --\nexport { version } from 'vue'\n")
	if got := Eval(t, dir, "import { version } from './src/a.mjs'; console.log(version)"); !strings.HasPrefix(got, "3.5.") {
		t.Errorf("Vue's version is %q", got)
	}
}

func TestPageActsAndReportsProblems(t *testing.T) {
	page := Open(t, Serve(t, Dir(t, `
-- index.html --
<input><button onclick="this.textContent = document.querySelector('input').value; missing()">go</button>
`)))
	page.Type("input", "typed")
	page.Click("button")
	page.WantText("button", "typed")
	page.Want("new Promise(done => setTimeout(done, 100, [1]))", "[1]")
	if got := page.Problems(); len(got) != 1 || !strings.Contains(got[0], "missing") {
		t.Errorf("problems: %q", got)
	}
}
