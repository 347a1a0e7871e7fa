package devserver

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"
)

// A logger writes to the terminal, for many goroutines.
type logger struct {
	mu    sync.Mutex
	out   io.Writer
	color bool
}

func (l *logger) write(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, _ = io.WriteString(l.out, text) // there is nowhere else to say so
}

func (l *logger) line(format string, args ...any) {
	l.write(time.Now().Format(time.TimeOnly) + " " + fmt.Sprintf(format, args...) + "\n")
}

func (l *logger) problem(err error) {
	if err != nil {
		l.line("%v", err)
	}
}

func (l *logger) messages(kind api.MessageKind, messages []api.Message) {
	if len(messages) > 0 {
		l.write(strings.Join(api.FormatMessages(messages, api.FormatMessagesOptions{Kind: kind, Color: l.color}), ""))
	}
}

// A problem is an error as the overlay shows it. Its line is Before + Marked + After.
type problem struct {
	Text   string `json:"text"`
	Notes  string `json:"notes"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"` // from 1, in characters
	Before string `json:"before"`
	Marked string `json:"marked"`
	After  string `json:"after"`
}

// mostProblems is how many errors the overlay shows.
const mostProblems = 50

func problemsOf(messages []api.Message) []problem {
	problems := []problem{}
	for _, message := range messages[:min(len(messages), mostProblems)] {
		problems = append(problems, problemOf(message))
	}
	return problems
}

func problemOf(message api.Message) problem {
	p := problem{Text: message.Text}
	for _, note := range message.Notes {
		if at := note.Location; at != nil {
			p.Notes += fmt.Sprintf("%s:%d: ", at.File, at.Line)
		}
		p.Notes += note.Text + "\n"
	}
	if at := message.Location; at != nil {
		line, _, _ := strings.Cut(at.LineText, "\n")
		start := min(max(at.Column, 0), len(line))
		end := min(start+max(at.Length, 0), len(line))
		p.File, p.Line, p.Column = at.File, at.Line, utf8.RuneCountInString(line[:start])+1
		p.Before, p.Marked, p.After = line[:start], line[start:end], line[end:]
	}
	return p
}
