package js

import (
	"cmp"
	"math"
	"strconv"
)

// IsArrayIndex reports whether a property's key is a whole number, written as JavaScript would write it.
func IsArrayIndex(key string) bool { return arrayIndex(key) != math.MaxUint32 }

// IsInheritedKey reports a key that every object has. Vue keeps names in plain objects, and so finds these in them.
func IsInheritedKey(key string) bool {
	switch key {
	case "constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf", "__proto__":
		return true
	}
	return false
}

// CompareKeys gives a stable sort the order in which an object lists its keys: array indexes first, from the lowest.
func CompareKeys(a, b string) int { return cmp.Compare(arrayIndex(a), arrayIndex(b)) }

// arrayIndex returns math.MaxUint32 for a key that is none.
func arrayIndex(key string) uint64 {
	if key == "0" || key != "" && '1' <= key[0] && key[0] <= '9' {
		if index, err := strconv.ParseUint(key, 10, 32); err == nil {
			return index
		}
	}
	return math.MaxUint32
}
