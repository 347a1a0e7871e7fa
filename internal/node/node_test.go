package node_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/node"
	"github.com/esvue/esvue/internal/testkit"
)

const script = `
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { keep } from '../../node/js/handles.mjs'
import { runProgram } from '../../node/js/load.mjs'

export const echo = text => text
export const twice = async (text, go) => (await go.call('upper', text)) + go.callSync('upper', text)
export const missing = (_, go) => go.callSync('nothing')
export const fail = () => { throw new Error('no luck') }
export const die = () => process.exit(7)
export const spin = (_, go) => { go.call('spinning', process.pid); for (;;); }
export const never = () => new Promise(() => {})
export const remember = greeting => keep(name => greeting + name)
export const program = program => runProgram(program, async exported => (typeof exported === 'function' ? exported() : exported))
export function noisy() {
  console.log('{"id":1,"value":"forged"}')
  fs.writeSync(1, 'raw, with no line break')
  execFileSync(process.execPath, ['-p', '"grandchild"'], { stdio: ['ignore', 'inherit', 'inherit'] })
  return 'real'
}
`

func request(export string, args any) node.Request {
	files := fstest.MapFS{"js/test.mjs": {Data: []byte(script)}}
	return node.Request{Scripts: node.Scripts{Package: "test", Files: files}, Module: "test", Export: export, Args: args}
}

func newProcess(t *testing.T, options node.Options) *node.Process {
	testkit.Program(t, "node")
	p := node.New(options)
	t.Cleanup(p.Close)
	return p
}

func call[R any](t *testing.T, p *node.Process, r node.Request) (result R) {
	t.Helper()
	if err := p.Call(r, &result); err != nil {
		t.Error(err)
	}
	return result
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func TestCallsCrossInBothDirections(t *testing.T) {
	p := newProcess(t, node.Options{}).Sibling()
	t.Cleanup(p.Close)
	var calls sync.WaitGroup
	for i := range 40 {
		calls.Go(func() {
			text := strings.Repeat(fmt.Sprintf("é😀\n\u2028<%d>", i), 1+i*500) // up to several buffers long
			r := request("twice", text)
			r.Handlers = node.Handlers{"upper": node.Typed(func(text string) (string, error) { return strings.ToUpper(text), nil })}
			if got := call[string](t, p, r); got != strings.Repeat(strings.ToUpper(text), 2) {
				t.Errorf("call %d got another answer, of %d bytes", i, len(got))
			}
		})
	}
	calls.Wait()
}

func TestASharedProcessNeverBlocksOnARequest(t *testing.T) {
	p := newProcess(t, node.Options{})
	r := request("twice", "a")
	r.Handlers = node.Handlers{"upper": node.Typed(func(text string) (string, error) { return text, p.Call(request("echo", text), nil) })}
	wantError(t, p.Call(r, nil), "must not block on upper")
}

func TestNothingStaysInTheTemporaryFolder(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	p := newProcess(t, node.Options{})
	call[string](t, p, request("echo", ""))
	p.Close()
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("%v is left, with the error %v", left, err)
	}
}

func TestErrors(t *testing.T) {
	p := newProcess(t, node.Options{})
	wantError(t, p.Call(request("fail", nil), nil), "no luck")
	wantError(t, p.Call(request("missing", nil), nil), "nothing is not available")
	p.Handle("nothing", node.Typed(func(any) (any, error) { panic("oops") }))
	wantError(t, p.Call(request("missing", nil), nil), "internal error: oops")

	t.Setenv("PATH", t.TempDir())
	wantError(t, p.Sibling().Call(request("echo", ""), nil), "install Node.js")
}

func TestPrintingIsNoAnswer(t *testing.T) {
	var output strings.Builder
	p := newProcess(t, node.Options{Output: &output})
	if got := call[string](t, p, request("noisy", nil)); got != "real" {
		t.Errorf("got %q", got)
	}
	p.Close()
	for _, want := range []string{"forged", "raw, with no line break", "grandchild"} {
		if !strings.Contains(output.String(), want) {
			t.Errorf("the output lacks %q: %q", want, output.String())
		}
	}
}

func TestDeathIsReportedAndSetupRepeated(t *testing.T) {
	p := newProcess(t, node.Options{})
	var greet node.Handle
	if err := p.Setup(request("remember", "hello, "), &greet); err != nil {
		t.Fatal(err)
	}
	wantError(t, p.Call(request("die", nil), nil), "exit status 7")
	if got, err := node.Invoke[string](p, greet, "Ada"); got != "hello, Ada" || err != nil {
		t.Errorf("after the restart: %q, %v", got, err)
	}
}

func TestHangIsReported(t *testing.T) {
	for _, export := range []string{"spin", "never"} {
		p := newProcess(t, node.Options{Timeout: time.Second})
		wantError(t, p.Call(request(export, nil), nil), "gave no answer")
	}
}

func TestCloseEndsABusyChild(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	p := newProcess(t, node.Options{})
	r := request("spin", nil)
	r.Handlers = node.Handlers{"spinning": node.Typed(func(int) (any, error) {
		p.Close()
		return nil, nil
	})}
	if err := p.Call(r, nil); !errors.Is(err, node.ErrClosed) {
		t.Errorf("the waiting call got %v", err)
	}
	if err := p.Call(request("echo", ""), nil); !errors.Is(err, node.ErrClosed) {
		t.Errorf("a later call got %v", err)
	}
	if left, _ := filepath.Glob(filepath.Join(temporary, "esvue-*")); left != nil {
		t.Errorf("left behind: %v", left)
	}
}

func TestChildEndsWithItsParent(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it looks for the child in /proc")
	}
	if os.Getenv("ESVUE_TEST_PARENT") != "" {
		r := request("spin", nil)
		r.Handlers = node.Handlers{"spinning": node.Typed(func(pid int) (any, error) {
			fmt.Print(pid)
			os.Exit(3)
			return nil, nil
		})}
		t.Fatal(node.New(node.Options{}).Call(r, nil))
	}
	testkit.Program(t, "node")
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), "ESVUE_TEST_PARENT=1", "TMPDIR="+t.TempDir())
	pid, _ := parent.Output()
	if _, err := strconv.Atoi(string(pid)); err != nil {
		t.Fatalf("the parent printed %q", pid)
	}
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if status, err := os.ReadFile("/proc/" + string(pid) + "/status"); err != nil || strings.Contains(string(status), "zombie") {
			return
		}
	}
	t.Errorf("process %s outlives its parent", pid)
}

func TestPrograms(t *testing.T) {
	dir := testkit.Dir(t, `
-- package.json --
{ "type": "module" }
-- esm.ts --
import dual from 'dual'
import { where } from './a #1 %/where'
const kind: string = await Promise.resolve(dual)
export default [kind, where, require('dual')].join()
-- common.cjs --
import only from 'esm-only'
const { where } = require('./a #1 %/where')
try { require('optional') } catch {}
module.exports = [require('dual'), only, where, require('path').basename(__filename)].join()
-- a #1 %/where.ts --
#!/usr/bin/env node
import { basename } from 'path'
export const where = basename(__dirname) + ':' + basename(import.meta.url)
-- throws.ts --
import { fail } from './a #1 %/fail'
export default () => fail()
-- a #1 %/fail.ts --
type Unused = 1
export function fail() {
  throw new Error('no luck')
}
-- broken.js --
export default {
  é: 1 1
}
-- lacking.js --

import plugin from '@scope/absent/vite'
export default plugin
-- node_modules/dual/package.json --
{ "exports": { "module": "./wrong.js", "import": "./a.mjs", "require": "./a.cjs" } }
-- node_modules/dual/a.mjs --
export default 'imported'
-- node_modules/dual/a.cjs --
module.exports = 'required'
-- node_modules/esm-only/package.json --
{ "exports": { "import": "./a.mjs" } }
-- node_modules/esm-only/a.mjs --
export default 'only'
`)
	p := newProcess(t, node.Options{Dir: dir})
	for name, want := range map[string]string{
		"esm.ts":     "imported,a #1 %:where.ts,required",
		"common.cjs": "required,only,a #1 %:where.ts,common.cjs",
		"throws.ts":  filepath.Join("a #1 %", "fail.ts") + ":3:9: no luck",
		"broken.js":  `broken.js:2:9: Expected "}" but found "1"`,
		"lacking.js": `lacking.js:2:20: cannot find "@scope/absent/vite": run "npm install", or "npm install -D @scope/absent" if package.json lacks it`,
	} {
		var got string
		program, err := node.Bundle(filepath.Join(dir, name), node.BundleOptions{})
		if err == nil {
			if err = p.Call(request("program", program), &got); err != nil {
				err = program.Trace(err)
			}
		}
		if d, ok := errors.AsType[diag.Diagnostic](err); ok {
			got = strings.TrimPrefix(d.Error(), dir+string(filepath.Separator))
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}
