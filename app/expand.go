package app

import "github.com/esvue/esvue/plugin"

func (l *loader) expand(module *plugin.Module) error { return nil }

func (p *Project) loadDotenv() (public map[string]string, nodeEnv string, err error) {
	return nil, "", nil
}
