package packagejson

import "fmt"

// CheckVue refuses a vue package that is too old to run what the compiler makes. A missing one passes: it may be
// external or aliased, and if not, esbuild will miss it.
func CheckVue(vue *Package) error {
	if vue != nil && vue.IsOlder(3, 5) {
		return fmt.Errorf(`esvue compiles for Vue 3.5, but %s is version %s: run "npm install vue@3.5", or the like for your package manager`, vue.Dir, vue.Version)
	}
	return nil
}

// IsOlder reports a version before major.minor. Prereleases count as their release, and what cannot be read as new.
func (p *Package) IsOlder(major, minor int) bool {
	var hasMajor, hasMinor int
	_, err := fmt.Sscanf(p.Version, "%d.%d", &hasMajor, &hasMinor)
	return err == nil && (hasMajor < major || hasMajor == major && hasMinor < minor)
}
