package preprocess

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/esvue/esvue/internal/node"
)

// wantsTailwind says whether Tailwind 4 might do anything with a sheet. Without a Vite config to ask for it, it runs
// if it is installed and the sheet clearly uses it.
func (r *Runner) wantsTailwind(lang, text string) bool {
	has := func(words ...string) bool {
		for _, word := range words {
			if strings.Contains(text, word) {
				return true
			}
		}
		return false
	}
	if lang != "" && lang != "css" {
		return false
	}
	clearly := func() bool { return has(`"tailwindcss`, `'tailwindcss`, "@tailwind ", "@reference", "@apply") }
	if config := r.options.Config; config.Loaded {
		return config.Tailwind && (clearly() || has("@import", "@variant", "@plugin", "@config", "theme(", "--spacing(", "--alpha("))
	}
	return clearly() && r.postCSS() == nil && r.tailwindInstalled()
}

func (j *job) tailwind() error {
	if !j.runner.wantsTailwind(j.source.Lang, j.code) {
		return nil
	}
	version := j.versionOf("@tailwindcss/vite", "@tailwindcss/node", "tailwindcss", "lightningcss")
	return j.cached("tailwind", []string{version}, func() error {
		if j.tailwindTogether() {
			return nil
		}
		return j.call(j.runner.node, "tailwind", map[string]any{"optimize": j.runner.options.Production}, j.tailwindHandlers())
	})
}

func (j *job) tailwindHandlers() node.Handlers {
	find := func(args struct {
		Specifier, Dir string
		Script         bool
	}) (string, error) {
		if args.Script {
			return j.finder.aliased(args.Specifier, args.Dir), nil
		}
		return j.find(cssDialect(), args.Specifier, args.Dir), nil
	}
	read := func(paths []string) (any, error) {
		for _, path := range paths {
			j.watch(path)
			j.note(question{Ask: "file", Specifier: path}, j.finder.view.file(path).hash)
		}
		return nil, nil
	}
	return node.Handlers{"find": node.Typed(find), "read": node.Typed(read)}
}

var (
	// reference matches a sheet that starts by taking the theme and utilities of another, as a component's block does.
	reference = regexp.MustCompile(`^\s*@reference\s+["']([^"'\n]+)["']\s*;`)

	// changesDesign matches what adds to the design system, or makes Tailwind write more than the sheet's own rules and
	// what its utilities need.
	changesDesign = regexp.MustCompile(`@(reference|import|theme|utility|custom-variant|plugin|config|source|tailwind|keyframes|property|layer|charset|namespace)\b|@variant[^{;]*;|@slot|animat|esvue-body`)
)

// tailwindTogether compiles the job in a batch, for which Tailwind builds its design system once, and reports whether it did.
func (j *job) tailwindTogether() bool {
	start := reference.FindStringSubmatch(j.code)
	if start == nil || j.source.SourceMap {
		return false
	}
	body := j.code[len(start[0]):]
	theme := j.find(cssDialect(), start[1], filepath.Dir(j.source.Path))
	if theme == "" || changesDesign.MatchString(body) || !strings.Contains(body, "@apply") || strings.Count(body, "{") != strings.Count(body, "}") {
		return false
	}
	return j.together("tailwind "+theme, body, func(leader *job, bodies []string) []string {
		call := request("tailwind", "runTogether", map[string]any{
			"code": start[0], "bodies": bodies, "path": leader.source.Path, "root": j.runner.options.Root, "optimize": j.runner.options.Production,
		})
		call.Handlers = leader.tailwindHandlers()
		var answer struct {
			Results      []string
			Unrepeatable bool
		}
		if j.runner.node.Call(call, &answer) != nil {
			return nil
		}
		leader.unrepeatable = answer.Unrepeatable
		return answer.Results
	})
}
