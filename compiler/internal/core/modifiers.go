package core

import (
	"strings"

	"github.com/esvue/esvue/internal/text/casing"
)

// EventModifiers are the modifiers of a v-on, by what applies them.
type EventModifiers struct {
	Keys    []string // withKeys
	Guards  []string // withModifiers
	Options []string // addEventListener
}

// SortModifiers drops the names of keys where the event is known to have none.
func (a *Arena) SortModifiers(modifiers []string, isStatic, isKeyboard bool) (sorted EventModifiers) {
	mayBeKeyboard := !isStatic || isKeyboard
	for _, modifier := range modifiers {
		isKey, isGuard := false, false
		switch modifier {
		case "passive", "once", "capture":
			sorted.Options = a.Names.Append(sorted.Options, modifier)
		case "left", "right": // an arrow key or a mouse button
			isKey, isGuard = true, !isStatic || !isKeyboard
		case "stop", "prevent", "self", "ctrl", "shift", "alt", "meta", "exact", "middle":
			isGuard = true
		default:
			isKey = true
		}
		if isKey && mayBeKeyboard {
			sorted.Keys = a.Names.Append(sorted.Keys, modifier)
		}
		if isGuard {
			sorted.Guards = a.Names.Append(sorted.Guards, modifier)
		}
	}
	return sorted
}

// OptionSuffix gives what listener options add to the name of a handler's prop, such as "OnceCapture".
func (a *Arena) OptionSuffix(modifiers EventModifiers) string {
	suffix := a.Room(len("Passive") * len(modifiers.Options))
	for _, option := range modifiers.Options {
		suffix = casing.AppendCapitalized(suffix, option)
	}
	return a.Keep(suffix)
}

// IsKeyboardEvent takes the name of a handler's prop, such as "onKeyup".
func IsKeyboardEvent(key string) bool {
	return strings.EqualFold(key, "onKeyup") || strings.EqualFold(key, "onKeydown") || strings.EqualFold(key, "onKeypress")
}

// IsHandlerName reports the name of a prop that listens to an event, such as "onClick".
func IsHandlerName(name string) bool {
	return len(name) > 2 && name[0] == 'o' && name[1] == 'n' && (name[2] < 'a' || name[2] > 'z')
}

// ModifiersProp names the prop for the modifiers of a v-model. Vue 3.6 keeps that of v-model:model apart from the default's.
func ModifiersProp(model string, vapor bool) string {
	switch {
	case model == "modelValue", vapor && model == "model-value":
		return "modelModifiers"
	case vapor && model == "model":
		return "modelModifiers$"
	}
	return model + "Modifiers"
}
