// Package merge layers tables of options, such as esbuild's Define, which other builds may be reading.
package merge

import "maps"

// Maps returns a new map with the entries of base, and those of over in their place. Either may be nil.
func Maps[V any](base, over map[string]V) map[string]V {
	merged := make(map[string]V, len(base)+len(over))
	maps.Copy(merged, base)
	maps.Copy(merged, over)
	return merged
}

// With returns a new map with the entries of base, and one key set.
func With[V any](base map[string]V, key string, value V) map[string]V {
	return Maps(base, map[string]V{key: value})
}
