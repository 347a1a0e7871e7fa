package core

import (
	"strconv"
	"unicode/utf16"

	"github.com/esvue/esvue/internal/text/casing"
)

func IsDynamicComponentTag(tag string) bool { return tag == "component" || tag == "Component" }

func (c *Walker) BuiltInComponent(tag string) Helper {
	h := CoreComponent(tag)
	if h == 0 && c.DOM {
		h = DomComponent(tag)
	}
	if h == 0 && c.Options.BuiltInComponent != nil && c.Options.BuiltInComponent(tag) != "" {
		h = HelperUserBuiltIn
	}
	return h
}

// AssetID makes the variable's name for a component, a directive or a filter.
func (a *Arena) AssetID(prefix, name string) string {
	id := append(a.Room(len(prefix)+len(name)), prefix...)
	for _, r := range name {
		switch {
		case r == '-':
			id = append(id, '_')
		case r < 0x80 && casing.IsWord(byte(r)):
			id = append(id, byte(r))
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				id = strconv.AppendInt(id, int64(unit), 10)
			}
		}
	}
	return a.Keep(id)
}
