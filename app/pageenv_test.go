package app_test

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/testkit"
)

func TestEnvValuesStayTextInAttributesThatHoldCode(t *testing.T) {
	t.Parallel()
	for written, want := range map[string]string{
		`<p onclick="f('%VITE_X%', '%VITE_X%')">`:       `f('a\u0027%&amp;', 'a\u0027%&amp;')`,
		`<p ONCLICK="f(&quot;%VITE_X%&quot;)">`:         `f(&quot;a\u0027%&amp;&quot;)`,
		`<p onclick=f('%VITE_X%')>`:                     `f('a\u0027%&#38;')`,
		`<p onblur="'" onclick="f(%VITE_LIST%)">`:       `f([&#34;b&#34;])`,
		`<p style="content: '%VITE_X%'">`:               `'a\000027 %&amp;'`,
		`<a href="javascript:f('%VITE_X%')">`:           `f('a\u0027%25&amp;')`,
		`<iframe srcdoc="%VITE_X%"></iframe>`:           `"a&amp;#39;%&amp;amp;"`,
		`<p title="'%VITE_X%'">`:                        `'a&#39;%&amp;'`,
		`<script id="'%VITE_X%">f('%VITE_X%')</script>`: `f('a\u0027%&')`,
	} {
		result := app.Build(app.Options{
			Root:    testkit.Dir(t, "-- index.html --\n"+written),
			Define:  map[string]string{"import.meta.env.VITE_X": `"a'%&"`, "import.meta.env.VITE_LIST": `["b"]`},
			NoWrite: true,
		})
		if err := result.Err(); err != nil {
			t.Fatal(err)
		}
		if page := string(result.Files[len(result.Files)-1].Contents); !strings.Contains(page, want) {
			t.Errorf("%s became %s, without %s", written, page, want)
		}
	}
}
