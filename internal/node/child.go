package node

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"time"
)

//go:embed js/*.mjs
var hostFiles embed.FS

// exitGrace is how long a child has to exit by itself, which lets it save Node's compile cache.
const exitGrace = 300 * time.Millisecond

// A frame is one line of JSON: a call if it has a Name, else the answer to the other side's call ID.
// The child begins each of its lines with a random marker, which nothing that it prints will hold.
type frame[V any] struct {
	ID     int64  `json:"id"`
	Name   string `json:"name,omitempty"`
	Module string `json:"module,omitempty"` // in a call from Go
	Within int64  `json:"within,omitempty"` // in a call from JavaScript: the call from Go that it serves
	Blocks bool   `json:"blocks,omitempty"` // in a call from JavaScript: nothing else runs there until it is answered
	Value  V      `json:"value"`
	Error  *Error `json:"error,omitempty"`
}

type pendingCall struct {
	handlers Handlers
	answer   chan frame[json.RawMessage]
}

// A child is one run of Node.js.
type child struct {
	options  Options
	fallback func(name string) Handler
	cmd      *exec.Cmd
	folder   string // temporary; holds the scripts
	input    io.WriteCloser
	gone     chan struct{} // closed after the exit

	writing sync.Mutex

	mu        sync.Mutex
	lastID    int64
	pending   map[int64]pendingCall
	unpacked  map[string]bool
	watchdog  *time.Timer
	goneCause error
}

func start(options Options, fallback func(string) Handler) (*child, error) {
	program, err := exec.LookPath("node")
	if err != nil {
		return nil, errors.New("this needs Node.js, but there is no \"node\" on the PATH: install Node.js 26 or later")
	}
	folder, err := os.MkdirTemp("", "esvue-")
	if err != nil {
		return nil, err
	}
	c := &child{
		options: options, fallback: fallback, folder: folder,
		gone: make(chan struct{}), pending: map[int64]pendingCall{}, unpacked: map[string]bool{},
	}
	if err := c.spawn(program); err != nil {
		_ = os.RemoveAll(folder)
		return nil, fmt.Errorf("cannot start Node.js: %w", err)
	}
	return c, nil
}

func (c *child) spawn(program string) error {
	if err := c.unpack(hostScripts()); err != nil {
		return err
	}
	c.linkCompileCache()
	frames, childEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = childEnd.Close() }()

	marker := rand.Text()
	output := c.options.Output
	c.cmd = exec.Command(program, filepath.Join(c.folder, "node", "js", "host.mjs"), marker)
	c.cmd.Dir, c.cmd.Stdout, c.cmd.Stderr, c.cmd.WaitDelay = c.options.Dir, output, output, exitGrace
	descriptor := 3
	if runtime.GOOS == "windows" { // which passes on only the standard three
		descriptor, c.cmd.Stdout = 1, childEnd
	} else {
		c.cmd.ExtraFiles = []*os.File{childEnd}
	}
	c.cmd.Args = append(c.cmd.Args, strconv.Itoa(descriptor), strconv.FormatInt(c.options.Timeout.Milliseconds(), 10), strconv.FormatBool(c.options.Timings != nil))
	dieWithParent(c.cmd)
	if c.input, err = c.cmd.StdinPipe(); err != nil {
		return errors.Join(err, frames.Close())
	}
	c.watchdog = time.AfterFunc(c.options.Timeout, c.killIfAwaited)

	started := make(chan error)
	go c.supervise(started, frames, []byte(marker), output)
	return <-started
}

// linkCompileCache lets Node's compile cache outlive the temporary folder. Node knows a file by its path from the link,
// so the scripts of each run take the same entries. Without the link, starting is only slower.
func (c *child) linkCompileCache() {
	cache, err := os.UserCacheDir()
	cache = filepath.Join(cache, "esvue", "node")
	if err == nil && os.MkdirAll(cache, 0o700) == nil {
		_ = os.Symlink(cache, filepath.Join(c.folder, "compile-cache"))
	}
}

// supervise runs the child from start to exit.
func (c *child) supervise(started chan<- error, frames *os.File, marker []byte, output io.Writer) {
	runtime.LockOSThread() // the signal of dieWithParent comes when the starting thread ends
	defer runtime.UnlockOSThread()
	defer c.watchdog.Stop()
	defer func() { _ = frames.Close() }()
	err := c.cmd.Start()
	started <- err
	if err != nil {
		return
	}
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		c.read(frames, marker, output)
	}()
	_ = c.cmd.Wait()
	select {
	case <-drained:
	case <-time.After(exitGrace): // a grandchild holds the pipe
	}
	c.blame(fmt.Errorf("the Node.js process ended unexpectedly (%v)", c.cmd.ProcessState))
	_ = os.RemoveAll(c.folder)
	close(c.gone)
}

func (c *child) read(frames io.Reader, marker []byte, output io.Writer) {
	lines := bufio.NewReaderSize(frames, 64<<10)
	for {
		line, err := lines.ReadBytes('\n')
		printed, text, found := bytes.Cut(line, marker)
		if len(printed) > 0 {
			_, _ = output.Write(printed)
		}
		if err != nil {
			return
		}
		if !found {
			continue
		}
		var f frame[json.RawMessage]
		if err := json.Unmarshal(text, &f); err != nil {
			c.kill(fmt.Errorf("cannot read the answer of Node.js: %w", err))
			return
		}
		c.receive(f)
	}
}

func (c *child) receive(f frame[json.RawMessage]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.watchdog.Reset(c.options.Timeout)
	if f.Name != "" {
		go c.serve(f, c.pending[f.Within].handlers[f.Name])
	} else if call, ok := c.pending[f.ID]; ok {
		delete(c.pending, f.ID)
		call.answer <- f
	}
}

// serve answers a call from JavaScript.
func (c *child) serve(call frame[json.RawMessage], handler Handler) {
	answer := frame[any]{ID: call.ID}
	defer func() {
		if cause := recover(); cause != nil {
			answer.Error = &Error{Message: fmt.Sprintf("internal error: %v", cause)}
		}
		if err := c.send(answer); err != nil {
			c.kill(err)
		}
	}()
	if handler != nil && call.Blocks && !c.options.mayBlock {
		answer.Error = &Error{Message: "internal error: a shared process must not block on " + call.Name}
		return
	}
	if handler == nil {
		handler = c.fallback(call.Name)
	}
	if handler == nil {
		answer.Error = &Error{Message: call.Name + " is not available at this point of the build"}
	} else if value, err := handler(call.Value); err != nil {
		answer.Error = &Error{Message: err.Error()}
	} else {
		answer.Value = value
	}
}

func (c *child) call(request Request, result any) error {
	answer := make(chan frame[json.RawMessage], 1)
	id, err := c.register(request, answer)
	if err != nil {
		return err
	}
	module := request.Scripts.Package + "/js/" + request.Module + ".mjs"
	if err := c.send(frame[any]{ID: id, Name: request.Export, Module: module, Value: request.Args}); err != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.pending, id)
		return err
	}
	select {
	case f := <-answer:
		if f.Error != nil {
			return f.Error
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(f.Value, result)
	case <-c.gone:
		return c.goneCause
	}
}

func (c *child) register(request Request, answer chan frame[json.RawMessage]) (id int64, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.goneCause != nil {
		return 0, c.goneCause
	}
	if err := c.unpack(request.Scripts); err != nil {
		return 0, err
	}
	if len(c.pending) == 0 {
		c.watchdog.Reset(c.options.Timeout)
	}
	c.lastID++
	c.pending[c.lastID] = pendingCall{request.Handlers, answer}
	return c.lastID, nil
}

func (c *child) unpack(scripts Scripts) error {
	if c.unpacked[scripts.Package] {
		return nil
	}
	c.unpacked[scripts.Package] = true
	return os.CopyFS(filepath.Join(c.folder, scripts.Package), scripts.Files)
}

// send fails only for a value that is not JSON. A broken pipe means an exit, which supervise reports.
func (c *child) send(f frame[any]) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(f); err != nil {
		return err
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	_, _ = c.input.Write(line.Bytes())
	return nil
}

func (c *child) alive() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.goneCause == nil
}

// blame records why the child ends, unless that is known.
func (c *child) blame(cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.goneCause == nil {
		c.goneCause = cause
	}
}

func (c *child) kill(cause error) {
	c.blame(cause)
	_ = c.cmd.Process.Kill()
}

func (c *child) killIfAwaited() {
	c.mu.Lock()
	awaited := len(c.pending) > 0
	c.mu.Unlock()
	if awaited {
		c.kill(fmt.Errorf("the Node.js process was stuck and gave no answer for %v, so it was stopped", c.options.Timeout))
	}
}

func (c *child) stop() {
	c.blame(ErrClosed)
	c.mu.Lock()
	busy := len(c.pending) > 0
	c.mu.Unlock()
	if !busy {
		_ = c.input.Close()
		select {
		case <-c.gone:
		case <-time.After(exitGrace):
		}
	}
	c.kill(ErrClosed)
	<-c.gone
}

// A lockedWriter lets several streams share a writer.
type lockedWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *lockedWriter) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(text)
}
