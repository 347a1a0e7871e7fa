// Package messages turns esbuild's messages into errors, and back.
package messages

import (
	"errors"
	"fmt"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/plugin"
)

// A List carries esbuild's messages through functions that return an error.
type List []api.Message

func (list List) Error() string {
	lines := make([]string, len(list))
	for i, message := range list {
		lines[i] = message.Text
		if at := message.Location; at != nil {
			lines[i] = fmt.Sprintf("%s:%d:%d: %s", at.File, at.Line, at.Column+1, message.Text)
		}
	}
	return strings.Join(lines, "\n")
}

// Error returns messages as an error, which is nil if there are none.
func Error(messages []api.Message) error {
	if len(messages) == 0 {
		return nil
	}
	return List(messages)
}

// Of puts an error in esbuild's form, with the places in files that it names.
func Of(err error) []api.Message {
	if err == nil {
		return nil
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var all []api.Message
		for _, err := range joined.Unwrap() {
			all = append(all, Of(err)...)
		}
		return all
	}
	if list, ok := errors.AsType[List](err); ok {
		return list
	}
	return plugin.Messages(err)
}

// Recover turns a panic into an error. Defer it, directly, wherever esbuild or a caller enters our code.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = diag.FromPanic(cause, nil)
	}
}
