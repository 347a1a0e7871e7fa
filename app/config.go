package app

func (p *Project) readConfig() error { return nil }
