package app

import (
	"errors"
	"fmt"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/plugin"
)

// A messageList carries esbuild's messages through functions that return an error.
type messageList []api.Message

func (list messageList) Error() string {
	lines := make([]string, len(list))
	for i, message := range list {
		lines[i] = message.Text
		if at := message.Location; at != nil {
			lines[i] = fmt.Sprintf("%s:%d:%d: %s", at.File, at.Line, at.Column+1, message.Text)
		}
	}
	return strings.Join(lines, "\n")
}

func errorOf(messages []api.Message) error {
	if len(messages) == 0 {
		return nil
	}
	return messageList(messages)
}

// Messages puts an error of this package in esbuild's form, with the places in files that it names.
func Messages(err error) []api.Message {
	if err == nil {
		return nil
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var all []api.Message
		for _, err := range joined.Unwrap() {
			all = append(all, Messages(err)...)
		}
		return all
	}
	if list, ok := errors.AsType[messageList](err); ok {
		return list
	}
	return plugin.Messages(err)
}

// report adds the warnings among diagnostics to a module, and returns the errors.
func report(module *plugin.Module, diagnostics diag.List) error {
	for _, diagnostic := range diagnostics {
		if diagnostic.Warning {
			module.Warnings = append(module.Warnings, plugin.Message(diagnostic))
		}
	}
	return diagnostics.Err()
}

// recoverAs turns a panic into an error. Defer it, directly, wherever esbuild or a caller enters this package.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = diag.FromPanic(cause, nil)
	}
}
