package app

import (
	"encoding/json"
	"fmt"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin"
)

// transformed is what the plugins of one phase made of a text.
type transformed struct {
	input  string
	output plugin.Module // its lists hold only what they added
}

// transform runs the plugins of one phase.
func (l *loader) transform(at phase, module *plugin.Module) (err error) {
	if l.hooks.transform == nil || !l.wanted(module) {
		return nil
	}
	key := fmt.Sprint(at, module.WantsMap, module.ID())
	done, ok := l.store.transformed.get(key)
	if !ok || done.input != module.Code {
		done = transformed{module.Code, *module}
		done.output.Maps, done.output.WatchFiles, done.output.Warnings = nil, nil, nil
		if err = l.hooks.transform(at, &done.output); err == nil && l.store.steady.Load() {
			l.store.transformed.set(key, done)
		}
	}
	output := &done.output
	module.Code, module.Loader, module.Maps = output.Code, output.Loader, append(module.Maps, output.Maps...)
	module.WatchFiles, module.Warnings = append(module.WatchFiles, output.WatchFiles...), append(module.Warnings, output.Warnings...)
	if module.Code != done.input && (module.Loader == api.LoaderNone || module.Loader == api.LoaderJSON) {
		module.Loader = loaderOfResult(module)
	}
	return err
}

// loaderOfResult tells what a plugin has made of a file that was no script.
func loaderOfResult(module *plugin.Module) api.Loader {
	if module.Loader == api.LoaderJSON && json.Valid([]byte(module.Code)) {
		return api.LoaderJSON
	}
	return api.LoaderJS
}
