package js

import "github.com/esvue/esvue/internal/base/slab"

// A detail is the start of a piece of syntax that Options.Skim drops.
type detail struct {
	nodes, lists  slab.Mark
	looseDefaults int
}

func (p *Parser) startDetail() detail {
	return detail{p.nodes.Mark(), p.lists.Mark(), p.looseDefaults}
}

// dropDetail takes back the nodes made since d, if the parser skims. The caller must then keep none of them.
func (p *Parser) dropDetail(d detail) (dropped bool) {
	if !p.skim || p.looseDefaults != d.looseDefaults { // conclude looks for those in the tree
		return false
	}
	p.nodes.Rewind(d.nodes)
	p.lists.Rewind(d.lists)
	return true
}
