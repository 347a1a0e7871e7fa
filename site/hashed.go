package site

import (
	"path"
	"regexp"
	"strings"
)

var (
	hashAtEnd = regexp.MustCompile(`[-.]([\w-]{8}|[A-Za-z0-9]{9,})\.\w+$`)
	hexDigits = regexp.MustCompile(`^[0-9a-f]*([0-9][a-f]|[a-f][0-9])[0-9a-f]*$`)
	words     = regexp.MustCompile(`^([A-Z]?[a-z]{2,}|[0-9_-]|[A-Z]+_)+$`)
)

// IsHashed reports whether a file's name ends in a hash, as "assets/index-7QK2M4XA.js" does. Outside the folder assets,
// only scripts and CSS files count.
//
// Names such as "assets/Inter-SemiBold.woff2" come from the public folder, and browsers would keep an old version for a
// year. So what reads as words or as a number is no hash: a mistake in that direction costs only a revalidation.
func IsHashed(name string) bool {
	extension := path.Ext(name)
	isCode := extension == ".js" || extension == ".mjs" || extension == ".css"
	if extension == ".html" || !isCode && !strings.HasPrefix(name, assetsFolder) {
		return false
	}
	match := hashAtEnd.FindStringSubmatch(path.Base(name))
	if match == nil {
		return false
	}
	hash := match[1]
	hasCapital := hash != strings.ToLower(hash)
	return hexDigits.MatchString(hash) || hasCapital && !words.MatchString(hash)
}
