package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/evanw/esbuild/pkg/api"
	"golang.org/x/term"
)

// say writes for people to read. If that fails, there is nowhere left to say so.
func say(w io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintf(w, format, args...)
}

// A console is a stream that people read.
type console struct {
	io.Writer
	terminal, color bool
	last            *lastWrite // nil unless it is to be remembered
}

// A lastWrite is what a console printed last, and when. Only one goroutine prints at a time.
type lastWrite struct {
	text []byte
	at   time.Time
}

func (c console) Write(text []byte) (int, error) {
	if c.last != nil {
		c.last.text, c.last.at = append(c.last.text[:0], text...), time.Now()
	}
	return c.Writer.Write(text)
}

func newConsole(w io.Writer, choice api.StderrColor) console {
	file, ok := w.(*os.File)
	terminal := ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
	return console{Writer: w, terminal: terminal, color: wantsColor(terminal, choice)}
}

func wantsColor(terminal bool, choice api.StderrColor) bool {
	return choice == api.ColorAlways || choice == api.ColorIfTerminal && terminal && os.Getenv("NO_COLOR") == ""
}

// Parameters of the terminal's "select graphic rendition".
const (
	bold    = "1"
	dim     = "2"
	red     = "31"
	green   = "32"
	magenta = "35"
	cyan    = "36"
)

func (c console) paint(style, text string) string {
	if !c.color || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

const defaultLogLimit = 20

// messages prints warnings, then errors, as esbuild does: at most limit of each, or defaultLogLimit for 0.
func (c console) messages(errors, warnings []api.Message, limit int) {
	limit = cmp.Or(limit, defaultLogLimit)
	c.list(warnings, api.WarningMessage, limit)
	c.list(errors, api.ErrorMessage, limit)
}

func (c console) list(messages []api.Message, kind api.MessageKind, limit int) {
	shown := messages[:min(limit, len(messages))]
	for _, text := range api.FormatMessages(shown, api.FormatMessagesOptions{Kind: kind, Color: c.color, TerminalWidth: 120}) {
		say(c, "%s", text)
	}
	if more := len(messages) - len(shown); more > 0 {
		say(c, "… and %d more\n\n", more)
	}
}

// installProgress returns a function that shows how far an install has come: in place on a terminal, else at each quarter.
func (c console) installProgress() func(done, total int) {
	return func(done, total int) {
		switch {
		case done == total && c.terminal:
			say(c, "\x1b[KInstalled %s\n", count(total, "package"))
		case done == total:
			say(c, "Installed %s\n", count(total, "package"))
		case c.terminal:
			say(c, "\x1b[K%s\r", c.paint(dim, fmt.Sprintf("Installing packages… %d of %d", done, total)))
		case total >= 100 && 4*done/total > 4*(done-1)/total:
			say(c, "Installing packages… %d of %d\n", done, total)
		}
	}
}

// progress shows, from one second after start, that work is still going, until stop is called.
func (c console) progress(label string, start time.Time) (stop func()) {
	done := make(chan struct{})
	var shown sync.WaitGroup
	shown.Go(func() {
		for wait, erase := time.Second-time.Since(start), ""; ; wait, erase = 100*time.Millisecond, "\r\x1b[K" {
			select {
			case <-done:
				if erase != "" {
					say(c, "%s", erase)
				}
				return
			case <-time.After(wait):
			}
			if !c.terminal {
				say(c, "%s…\n", label)
				return
			}
			// The cursor rests at the start, so that whatever else is printed covers the line.
			say(c, "\x1b[K%s\r", c.paint(dim, fmt.Sprintf("%s… %.1f s", label, time.Since(start).Seconds())))
		}
	})
	return func() {
		close(done)
		shown.Wait()
	}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
