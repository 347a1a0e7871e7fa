package bench

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/esvue/esvue/internal/testkit"
)

// A trial does one contender's work once, and gives its figures by unit.
type trial func() figures

type figures map[string]float64

type contender struct {
	name string
	trial
}

// race runs the contenders in turns, so that a noisy moment falls on all, and reports each one's medians.
func race(b *testing.B, contenders ...contender) {
	samples := map[string][]float64{}
	for _, c := range contenders {
		c.trial() // fills the file cache
	}
	for b.Loop() {
		for _, c := range contenders {
			for unit, value := range c.trial() {
				samples[c.name+"-"+unit] = append(samples[c.name+"-"+unit], value)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	for name, values := range samples {
		slices.Sort(values)
		medians[b.Name()+" "+name] = values[len(values)/2]
		b.ReportMetric(values[len(values)/2], name)
	}
}

// medians holds every figure of this run, for the chart.
var medians = map[string]float64{}

func millisecondsSince(start time.Time) float64 {
	return float64(time.Since(start)) / float64(time.Millisecond)
}

// process times a whole process, whose output is dropped.
func process(b *testing.B, dir string, env []string, program string, args ...string) trial {
	// A child's peak memory starts at its parent's, so that is brought down first.
	debug.FreeOSMemory()
	check(b, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	return func() figures {
		var stderr bytes.Buffer
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
		start := time.Now()
		if err := cmd.Run(); err != nil {
			b.Fatalf("%s: %v\n%s", program, err, &stderr)
		}
		return figures{"ms": millisecondsSince(start), "MB": float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
	}
}

// call times a function of this process.
func call(work func()) trial {
	return func() figures {
		start := time.Now()
		work()
		return figures{"ms": millisecondsSince(start)}
	}
}

func only(unit string, t trial) trial { return func() figures { return figures{unit: t()[unit]} } }

func command(b *testing.B) string {
	program := filepath.Join(b.TempDir(), "bundle")
	testkit.Run(b, testkit.Root(), "go", "build", "-o", program, "./cmd/bundle")
	return program
}

// workspace makes an empty project from which the peers' packages are visible.
func workspace(b *testing.B) (dir, packages string) {
	dir, packages = testkit.Dir(b, ""), testkit.PackagesOf(b, "bench")
	check(b, os.Symlink(packages, filepath.Join(dir, "..", "node_modules")))
	return dir, packages
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
