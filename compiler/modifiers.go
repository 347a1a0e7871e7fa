package compiler

import "strings"

// EventModifiers are the modifiers of a v-on, by what applies them.
type EventModifiers struct {
	Keys    []string // withKeys
	Guards  []string // withModifiers
	Options []string // addEventListener
}

// sortModifiers drops the names of keys where the event is known to have none.
func (a *arena) sortModifiers(modifiers []string, isStatic, isKeyboard bool) (sorted EventModifiers) {
	mayBeKeyboard := !isStatic || isKeyboard
	for _, modifier := range modifiers {
		isKey, isGuard := false, false
		switch modifier {
		case "passive", "once", "capture":
			sorted.Options = a.names.Append(sorted.Options, modifier)
		case "left", "right": // an arrow key or a mouse button
			isKey, isGuard = true, !isStatic || !isKeyboard
		case "stop", "prevent", "self", "ctrl", "shift", "alt", "meta", "exact", "middle":
			isGuard = true
		default:
			isKey = true
		}
		if isKey && mayBeKeyboard {
			sorted.Keys = a.names.Append(sorted.Keys, modifier)
		}
		if isGuard {
			sorted.Guards = a.names.Append(sorted.Guards, modifier)
		}
	}
	return sorted
}

// optionSuffix gives what listener options add to the name of a handler's prop, such as "OnceCapture".
func (a *arena) optionSuffix(modifiers EventModifiers) (suffix string) {
	for _, option := range modifiers.Options {
		suffix = a.extend(suffix, a.capitalized("", option))
	}
	return suffix
}

// isKeyboardEvent takes the name of a handler's prop, such as "onKeyup".
func isKeyboardEvent(key string) bool {
	return strings.EqualFold(key, "onKeyup") || strings.EqualFold(key, "onKeydown") || strings.EqualFold(key, "onKeypress")
}
