package esvue_test

import (
	"testing"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/testkit"
)

func TestDemo(t *testing.T) {
	result := app.Build(app.Options{Root: testkit.Fixture(t, "demo")})
	if err := result.Err(); err != nil {
		t.Fatal(err)
	}
	page := testkit.Open(t, testkit.Serve(t, result.Outdir))
	page.WantText("output", "Parse once, compile in parallel, ship the same app.")
	page.Want("document.querySelector('img').naturalWidth > 0", "true")

	page.Eval("document.querySelector('input:nth-of-type(2)').value = ''")
	page.Type("input:nth-of-type(2)", "type <here>,")
	page.WantText("output", "Parse once, type <here>, ship the same app.")

	page.WantText(".status", "5 to go.")
	for range 5 {
		page.Click(".counter button")
	}
	page.WantText(".counter strong", "5 of 5")
	page.WantText(".status", "Goal reached.")

	page.WantStyle(".counter button", "background-color", "rgb(11, 132, 99)")
	page.Click("[aria-label=Violet]")
	page.WantStyle(".counter button", "background-color", "rgb(124, 58, 237)")
	page.WantStyle("[aria-label=Violet]", "width", "40px")
	page.WantNoProblems()
}
