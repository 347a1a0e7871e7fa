package testkit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// patience bounds each step in a page. It is reached only by a test that fails.
const patience = 45 * time.Second

// browser is the test binary's one Chromium.
var browser struct {
	once sync.Once
	ctx  context.Context
	err  error
	stop func()
}

// Main runs the tests, then ends Chromium and removes its profile.
func Main(m interface{ Run() int }) {
	status := m.Run()
	if browser.stop != nil {
		browser.stop()
	}
	os.Exit(status)
}

func launch(program string) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program),
		chromedp.DisableGPU,
		chromedp.WindowSize(1000, 800),
		chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // as root, Chromium does not start with its sandbox
	)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	browser.ctx, browser.err = ctx, chromedp.Do(ctx)
	browser.stop = func() {
		_ = chromedp.Cancel(ctx) // a browser that closes itself leaves nothing in its profile folder
		cancel()
		stop()
	}
}

// Serve serves a folder on loopback until the test ends, and returns its URL, with no slash at the end.
func Serve(t testing.TB, dir string) string {
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	return server.URL
}

// A Page is a tab of Chromium. A step that cannot be done fails the test.
type Page struct {
	t   testing.TB
	ctx context.Context

	mu       sync.Mutex
	problems []string
}

// Open loads a URL in a new tab, which closes when the test ends. Without Chromium it does as Program does.
func Open(t testing.TB, url string) *Page {
	t.Helper()
	program := Program(t, "chromium", "chromium-browser", "google-chrome", "chrome")
	browser.once.Do(func() { launch(program) })
	check(t, browser.err)

	// A window of its own, as a tab in the background gets no animation frames.
	ctx, cancel := chromedp.NewContext(browser.ctx, chromedp.WithNewWindow(true))
	t.Cleanup(cancel)
	page := &Page{t: t, ctx: ctx}
	messages := chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			page.record(message)
		}
	}()
	page.Do(chromedp.Navigate(url))
	return page
}

func (p *Page) record(message chromedp.ConsoleMessage) {
	serious := message.IsException() || message.Type == chromedp.ConsoleError || message.Type == chromedp.ConsoleWarning
	if serious && path.Base(message.URL) != "favicon.ico" {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.problems = append(p.problems, fmt.Sprintf("%s (%s)", message, message.URL))
	}
}

// Problems lists the page's warnings, errors, uncaught exceptions and failed requests so far.
func (p *Page) Problems() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.problems)
}

// WantNoProblems fails the test if there are Problems.
func (p *Page) WantNoProblems() {
	p.t.Helper()
	for _, problem := range p.Problems() {
		p.t.Errorf("in the page: %s", problem)
	}
}

func run[T any](p *Page, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func (p *Page) check(step string, err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("%s: %v\nproblems in the page: %q", step, err, p.Problems())
	}
}

// Do runs any of chromedp's steps.
func (p *Page) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	_, err := run(p, chromedp.Steps(steps...))
	p.check("browser step", err)
}

// Click waits for an element to be visible, and clicks it with the mouse.
func (p *Page) Click(selector string) {
	p.t.Helper()
	_, err := run(p, chromedp.Click(chromedp.CSS(selector)))
	p.check("click "+selector, err)
}

// Type waits for an element to be visible, and sends it keys; "\r" is Enter.
func (p *Page) Type(selector, keys string) {
	p.t.Helper()
	_, err := run(p, chromedp.SendKeys(chromedp.CSS(selector), keys))
	p.check("type in "+selector, err)
}

func (p *Page) eval(expression string) (string, error) {
	script := "(async () => await (" + expression + "\n))().then(v => typeof v === 'string' ? v : JSON.stringify(v) ?? 'undefined')"
	return run(p, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
}

// Eval returns the awaited value of a JavaScript expression: a string as it is, anything else as JSON.
func (p *Page) Eval(expression string) string {
	p.t.Helper()
	value, err := p.eval(expression)
	p.check(expression, err)
	return value
}

// Want waits, also across reloads, until Eval gives want.
func (p *Page) Want(expression, want string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		got, err := p.eval(expression)
		if err == nil && got == want {
			return
		}
		if time.Now().After(deadline) {
			p.check(expression, errors.Join(err, fmt.Errorf("got %q, want %q", got, want)))
		}
	}
}

// WantText waits until an element's trimmed text is want.
func (p *Page) WantText(selector, want string) {
	p.t.Helper()
	p.Want("document.querySelector("+quote(selector)+")?.textContent.trim()", want)
}

// WantStyle waits until an element's computed value of a CSS property is want.
func (p *Page) WantStyle(selector, property, want string) {
	p.t.Helper()
	p.Want("getComputedStyle(document.querySelector("+quote(selector)+")).getPropertyValue("+quote(property)+")", want)
}

// Screenshot saves what the page shows as a PNG file.
func (p *Page) Screenshot(file string) {
	p.t.Helper()
	png, err := run(p, chromedp.CaptureScreenshot())
	p.check("screenshot", err)
	check(p.t, os.WriteFile(file, png, 0o666))
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always can be
	return string(quoted)
}
