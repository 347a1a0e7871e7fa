package bench

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/esvue/esvue/internal/testkit"
)

// serve starts a development server, and returns its URL and a function that ends it.
func serve(b *testing.B, dir, program string, args ...string) (url string, stop func()) {
	reader, writer, err := os.Pipe()
	check(b, err)
	server := exec.Command(program, args...)
	server.Dir, server.Stdout, server.Stderr, server.Env = dir, writer, writer, append(os.Environ(), "NO_COLOR=1")
	check(b, server.Start())
	check(b, writer.Close())
	address := regexp.MustCompile(`http://[\w.]+:\d+`)
	for lines := bufio.NewScanner(reader); url == ""; url = address.FindString(lines.Text()) {
		if !lines.Scan() {
			b.Fatalf("%s printed no URL", program)
		}
	}
	go func() { _, _ = io.Copy(io.Discard, reader) }()
	return url, func() {
		check(b, server.Process.Kill())
		_ = server.Wait() // it was killed
		check(b, reader.Close())
	}
}

// whenTrue is a promise of the time at which a condition first holds after a change to the document.
const whenTrue = `new Promise(done => {
  const look = () => (%s) && (observer.disconnect(), done(performance.timeOrigin + performance.now()))
  const observer = new MutationObserver(look)
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true })
  setTimeout(() => done("never came true"), 40_000)
  look()
})`

func waitFor(b *testing.B, page *testkit.Page, step, promise string, since time.Time) float64 {
	at, err := strconv.ParseFloat(page.Eval(promise), 64)
	if err != nil {
		b.Fatalf("%s: %v", step, err)
	}
	return at - float64(since.UnixMicro())/1000
}

// session times a server from its start to the first render, and then from each kind of saved edit to the changed page.
func session(b *testing.B, page *testkit.Page, dir string, size int, program string, args ...string) trial {
	file, shelf := shelfFile(size-1), fmt.Sprintf("document.querySelector('#shelf-%d')", size-1)
	original := testkit.Read(b, dir, file)
	return func() figures {
		text := original
		testkit.Write(b, dir, file, text)
		start := time.Now()
		url, stop := serve(b, dir, program, args...)
		defer stop()
		defer page.Do(chromedp.Navigate("about:blank"))
		page.Do(chromedp.Navigate(url))
		result := figures{"start": waitFor(b, page, program, fmt.Sprintf(whenTrue, shelf), start)}
		for _, edit := range []struct{ kind, from, to, shown string }{
			{"template", "template-0", "template-1", shelf + "?.textContent.includes('template-1')"},
			{"style", "order: 0", "order: 1", "getComputedStyle(" + shelf + ".firstChild).order === '1'"},
			{"script", "script-0", "script-1", shelf + "?.textContent.includes('script-1')"},
		} {
			page.Eval("void (window.changed = " + fmt.Sprintf(whenTrue, edit.shown) + ")")
			time.Sleep(time.Second) // as between two saves by a person
			text = strings.Replace(text, edit.from, edit.to, 1)
			saved := time.Now()
			testkit.Write(b, dir, file, text)
			result[edit.kind] = waitFor(b, page, program+" "+edit.kind, "window.changed", saved)
		}
		return result
	}
}

func BenchmarkDev(b *testing.B) {
	bundle := command(b)
	for _, size := range []int{100, 1000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			dir, packages := workspace(b)
			writeShop(b, dir, size)
			page := testkit.Open(b, "about:blank")
			vite := filepath.Join(packages, "vite", "bin", "vite.js")
			race(b,
				contender{"esvue", session(b, page, dir, size, bundle, "dev", "--port=0")},
				contender{"vite", session(b, page, dir, size, "node", vite, "--config=peer.config.js", "--host=127.0.0.1")})
		})
	}
}
