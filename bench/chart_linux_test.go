package bench

import (
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

var chartFile = flag.String("chart", "", "write the comparisons to this SVG file")

type benchmarks struct{ *testing.M }

func (m benchmarks) Run() int {
	status := m.M.Run()
	if *chartFile != "" {
		if err := os.WriteFile(*chartFile, []byte(chart()), 0o666); err != nil {
			log.Print(err)
			return 1
		}
	}
	return status
}

func TestMain(m *testing.M) { testkit.Main(benchmarks{m}) }

// chart draws a group of bars for each comparison, scaled to its slowest.
func chart() string {
	const left, barWidth, row = 110, 470, 22
	labels := map[string]string{"esvue": "esvue", "vize": "Vize", "vue": "Vue", "vite": "Vite", "floor": "esbuild alone"}
	var body strings.Builder
	y := 8
	for _, group := range []struct{ title, benchmark, unit, contenders string }{
		{"Compile published components, one thread", "BenchmarkCompile/threads=1", "ms", "esvue vize vue"},
		{"Build 1,000 components", "BenchmarkBuild/1000", "ms", "esvue floor vite"},
		{"Dev server, 1,000 components: first render", "BenchmarkDev/1000", "start", "esvue vite"},
		{"Dev server, 1,000 components: template edit", "BenchmarkDev/1000", "template", "esvue vite"},
	} {
		median := func(name string) float64 { return medians[group.benchmark+" "+name+"-"+group.unit] }
		slowest := 1.0
		for name := range strings.FieldsSeq(group.contenders) {
			slowest = max(slowest, median(name))
		}
		y += row
		fmt.Fprintf(&body, `<text x="16" y="%d" font-weight="bold">%s</text>`+"\n", y, group.title)
		for name := range strings.FieldsSeq(group.contenders) {
			y += row
			width, color := barWidth*median(name)/slowest, "#aab2bd"
			if name == "esvue" {
				color = "#2f9e6e"
			}
			fmt.Fprintf(&body, `<text x="16" y="%d">%s</text><rect x="%d" y="%d" width="%.1f" height="15" fill="%s"/><text x="%.1f" y="%d">%.0f ms</text>`+"\n",
				y, labels[name], left, y-12, width, color, left+width+6, y, median(name))
		}
		y += row / 2
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="660" height="%d" font-family="sans-serif" font-size="13">`+"\n"+
		`<rect width="100%%" height="100%%" fill="#fff"/>`+"\n%s</svg>\n", y+8, &body)
}
