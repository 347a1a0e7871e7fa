// Package node runs JavaScript in one long-lived Node.js child process.
//
// Go calls exported functions of embedded ES modules, any number at once, and those may call back into Go, also
// synchronously. The child starts at the first call, starts again after it died, and exits with its parent.
//
// A child that waits synchronously answers nothing, so Go must not need it meanwhile. A request's handlers may need the
// shared Process, for an alias or a plugin. So only a Sibling may block on them; elsewhere the attempt is an error.
package node

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/esvue/esvue/internal/base/timing"
)

// DefaultTimeout is how long a child may be idle, or in one synchronous piece of work, while calls wait for it.
const DefaultTimeout = 2 * time.Minute

// ErrClosed is the error of calls on a Process that has been closed.
var ErrClosed = errors.New("the Node.js process has been closed")

// Options configure a Process.
type Options struct {
	Dir     string           // the child's working directory
	Output  io.Writer        // takes what JavaScript prints; nil means os.Stderr
	Timeout time.Duration    // zero means DefaultTimeout
	Timings *timing.Recorder // if set, the child measures its plugins and tools

	mayBlock bool // JavaScript may wait synchronously for a request's handlers
}

// Scripts are the JavaScript files of a package under internal/. They are laid out in the child as in the
// repository, so they can import each other by relative paths.
type Scripts struct {
	Package string
	Files   fs.FS // holds js/*.mjs
}

// A Request calls the function Export of the module js/Module.mjs, with Args and a handle for calling back.
type Request struct {
	Scripts        Scripts
	Module, Export string
	Args           any
	Handlers       Handlers // what the function may call until it returns
}

// Handlers are Go functions that JavaScript calls by name. Each call has its own goroutine.
type Handlers map[string]Handler

// A Handler answers one call from JavaScript.
type Handler func(args json.RawMessage) (any, error)

// Typed makes a Handler that decodes its argument.
func Typed[A, R any](handle func(A) (R, error)) Handler {
	return func(raw json.RawMessage) (any, error) {
		var args A
		if err := json.Unmarshal(raw, &args); err != nil {
			return nil, err
		}
		return handle(args)
	}
}

// An Error is an exception that JavaScript threw.
type Error struct {
	Message string `json:"message"`
	Stack   string `json:"stack"`
	File    string `json:"file"`   // "" if unknown
	Line    int    `json:"line"`   // from 1; 0 if unknown
	Column  int    `json:"column"` // from 0, in UTF-16 units
}

func (e *Error) Error() string { return e.Message }

// A Process is a Node.js child, running or not. It is safe for concurrent use.
type Process struct {
	options Options

	starting sync.Mutex // held while a child starts and repeats the setup calls

	mu       sync.Mutex
	child    *child
	setup    []Request
	handlers Handlers
	onExit   func(cause error)
	closed   bool
}

// New starts nothing.
func New(options Options) *Process {
	if options.Output == nil {
		options.Output = os.Stderr
	}
	options.Output = &lockedWriter{to: options.Output}
	if options.Timeout == 0 {
		options.Timeout = DefaultTimeout
	}
	return &Process{options: options, handlers: Handlers{}}
}

// Sibling returns another Process with the same options, for work that would keep this one busy for long.
// The handlers of its requests may call p, but never the sibling itself.
func (p *Process) Sibling() *Process {
	sibling := &Process{options: p.options, handlers: Handlers{}}
	sibling.options.mayBlock = true
	return sibling
}

// Output takes what JavaScript prints.
func (p *Process) Output() io.Writer { return p.options.Output }

// Start starts the child ahead of the first call, without waiting for it. That call reports a failure.
func (p *Process) Start() { _, _ = p.running() }

// Handle makes a function available to JavaScript at any time, behind the Handlers of a Request. One that
// JavaScript calls synchronously must not call the Process.
func (p *Process) Handle(name string, handler Handler) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.handlers[name] = handler
}

// OnExit sets a function that hears why a child has ended by itself.
func (p *Process) OnExit(listener func(cause error)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.onExit = listener
}

func (p *Process) awaitExit(c *child) {
	<-c.gone
	p.mu.Lock()
	listener := p.onExit
	p.mu.Unlock()
	if listener != nil && !errors.Is(c.goneCause, ErrClosed) {
		listener(c.goneCause)
	}
}

// Call runs a request and decodes what it returns into result, unless that is nil. An exception is an *Error.
func (p *Process) Call(request Request, result any) error {
	c, err := p.running()
	if err != nil {
		return err
	}
	return c.call(request, result)
}

// Notify starts a request and drops its outcome.
func (p *Process) Notify(request Request) {
	if c, err := p.running(); err == nil {
		go func() { _ = c.call(request, nil) }()
	}
}

// Setup is Call for a request that leaves state in the child. If it succeeds, it is repeated in each later child.
// All other calls wait for that, so the handlers that it needs must make none.
func (p *Process) Setup(request Request, result any) error {
	if err := p.Call(request, result); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.setup = append(p.setup, request)
	return nil
}

// CollectTimings adds to Options.Timings what a running child has measured.
func (p *Process) CollectTimings() {
	p.mu.Lock()
	c := p.child
	p.mu.Unlock()
	if c == nil || p.options.Timings == nil {
		return
	}
	var timings []timing.Timing
	_ = c.call(Request{Scripts: hostScripts(), Module: "timings", Export: "take"}, &timings) // a dead child has none
	for _, measured := range timings {
		p.options.Timings.Add(measured)
	}
}

// Restart ends the child, and with it Node's cache of modules. The next call starts another.
func (p *Process) Restart() {
	p.mu.Lock()
	c := p.child
	p.child = nil
	p.mu.Unlock()
	if c != nil {
		c.stop()
	}
}

// Close ends the child, fails the calls that wait for it, and returns once it has gone.
func (p *Process) Close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.Restart()
}

func (p *Process) running() (*child, error) {
	p.starting.Lock()
	defer p.starting.Unlock()
	c, setup, err := p.current()
	if err != nil {
		return nil, err
	}
	for _, request := range setup {
		if err := c.call(request, nil); err != nil {
			p.Restart()
			return nil, fmt.Errorf("after Node.js was restarted: %w", err)
		}
	}
	return c, nil
}

// current returns the child, and the setup calls that it lacks if it is new.
func (p *Process) current() (*child, []Request, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, nil, ErrClosed
	}
	if p.child != nil && p.child.alive() {
		return p.child, nil, nil
	}
	c, err := startTracked(p.options, p.handler)
	p.child = c
	if err == nil {
		go p.awaitExit(c)
	}
	return c, p.setup, err
}

func (p *Process) handler(name string) Handler {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.handlers[name]
}
