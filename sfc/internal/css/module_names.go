package css

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"math/big"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/text/casing"
)

// A namer generates the names of one file's locals.
type namer struct {
	rename  func(local string) string // in place of pattern, if set
	pattern string
	path    string // from the root, with forward slashes
	seed    [sha256.Size]byte
	names   map[string]string
}

func newNamer(options *ModuleOptions, file *diag.File, salt string) namer {
	name := filepath.Base(file.Name)
	if relative, err := filepath.Rel(options.Root, file.Name); err == nil && options.Root != "" {
		name = filepath.ToSlash(relative)
	}
	// Git may check a file out with either line ending.
	text := strings.ReplaceAll(strings.TrimPrefix(file.Text, "\uFEFF"), "\r\n", "\n")
	var rename func(local string) string
	if options.Rename != nil {
		rename = func(local string) string { return options.Rename(local, file.Name, text) }
	}
	// As in Vite, the names of a pattern outlast an edit, so that a hot update only swaps the sheet. A component's
	// blocks have one path, so their texts tell them apart.
	hashed := text
	if options.ScopedName != "" && options.Root != "" && strings.Contains(filepath.Base(name), ".module.") {
		hashed = ""
	}
	return namer{
		rename:  rename,
		pattern: cmp.Or(options.ScopedName, "_[local]_[hash:base36:8]"),
		path:    name,
		seed:    sha256.Sum256([]byte(options.HashPrefix + "\x00" + name + "\x00" + salt + "\x00" + hashed)),
		names:   map[string]string{},
	}
}

// name fills the pattern in. The result needs no escapes, except for those that the local name has.
func (n *namer) name(local string) string {
	if name, ok := n.names[local]; ok {
		return name
	}
	name, pattern := "", n.pattern
	if n.rename != nil {
		name, pattern = plain(n.rename(local)), ""
	}
	for rest := pattern; rest != ""; {
		text, after, _ := strings.Cut(rest, "[")
		field, next, _ := strings.Cut(after, "]")
		if name += plain(text); strings.EqualFold(field, "local") {
			name += strings.Join(strings.Fields(local), "-")
		} else {
			name += plain(n.field(strings.ToLower(field), local))
		}
		rest = next
	}
	if name == "" || startsLikeNumber(name) || strings.HasPrefix(name, "--") {
		name = "_" + name
	}
	n.names[local] = name
	return name
}

func startsLikeNumber(name string) bool {
	name = strings.TrimPrefix(name, "-")
	return name != "" && '0' <= name[0] && name[0] <= '9'
}

func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= 0xA0 || r < 0x80 && isNameByte(byte(r)) {
			return r
		}
		return '-'
	}, text)
}

func (n *namer) field(field, local string) string {
	dir, base := path.Split(n.path)
	switch field {
	case "name":
		return strings.TrimSuffix(base, path.Ext(base))
	case "ext":
		return strings.TrimPrefix(path.Ext(base), ".")
	case "path":
		return strings.ReplaceAll(dir, "../", "_/")
	case "folder":
		return strings.TrimSuffix(path.Base(dir), ".")
	case "query":
		return ""
	}
	if _, format, isHash := strings.Cut(field, "hash"); isHash {
		return n.hash(format, local)
	}
	return field
}

// hash gives a local's hash in a format such as ":base64:5" or ":8". The default is 16 hexadecimal digits.
func (n *namer) hash(format, local string) string {
	sum := sha256.Sum256(append(n.seed[:], local...))
	digits, size := hex.EncodeToString(sum[:]), 16
	for option := range strings.SplitSeq(format, ":") {
		if number, err := strconv.Atoi(option); err == nil && number > 0 {
			size = number
		} else if strings.HasPrefix(option, "base64") {
			digits = base64.RawURLEncoding.EncodeToString(sum[:])
		} else if strings.HasPrefix(option, "base") {
			digits = new(big.Int).SetBytes(sum[:]).Text(36)[1:] // the first digit is not uniform
		}
	}
	return digits[:min(size, len(digits))]
}

// spellings gives the keys under which a name is exported.
func spellings(name, convention string) []string {
	switch convention {
	case "camelCase":
		return []string{name, camelCase(name)}
	case "camelCaseOnly":
		return []string{camelCase(name)}
	case "dashes":
		return []string{name, camelDashes(name)}
	case "dashesOnly":
		return []string{camelDashes(name)}
	case "all":
		return []string{name, camelCase(name), camelDashes(name)}
	}
	return []string{name}
}

// camelDashes turns dashes before a letter into its capital, and changes nothing else.
func camelDashes(name string) string {
	var out strings.Builder
	for name != "" {
		rest := strings.TrimLeft(name, "-")
		if rest != name && rest != "" && casing.IsWord(rest[0]) {
			out.WriteString(strings.ToUpper(rest[:1]))
			name = rest[1:]
			continue
		}
		size := max(len(name)-len(rest), 1)
		out.WriteString(name[:size])
		name = name[size:]
	}
	return out.String()
}

// camelCase splits words as lodash does: at punctuation, around digits, and where the case changes.
func camelCase(name string) string {
	var out []rune
	runes := []rune(name)
	for i, r := range runes {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			continue
		}
		startsWord := len(out) > 0 && (!unicode.IsLetter(runes[i-1]) || unicode.IsUpper(r) &&
			(!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])))
		if startsWord {
			out = append(out, unicode.ToUpper(r))
		} else {
			out = append(out, unicode.ToLower(r))
		}
	}
	return string(out)
}

// unescape decodes the backslash escapes of CSS.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, `\`)
		if out.WriteString(before); !found || rest == "" {
			return out.String()
		}
		head := rest[:min(len(rest), 6)]
		digits := len(head) - len(strings.TrimLeft(head, "0123456789abcdefABCDEF"))
		if digits == 0 {
			_, size := utf8.DecodeRuneInString(rest)
			out.WriteString(rest[:size])
			text = rest[size:]
			continue
		}
		code, _ := strconv.ParseInt(rest[:digits], 16, 32) // six digits always fit
		out.WriteRune(rune(code))
		if text = rest[digits:]; text != "" && strings.IndexByte(spaces, text[0]) >= 0 {
			text = text[1:]
		}
	}
}

// escape writes a name that does not start like a number as a CSS identifier.
func escape(name string) string {
	if wordSize(name) == len(name) {
		return name
	}
	var out strings.Builder
	for _, c := range []byte(name) {
		switch {
		case isNameByte(c):
			out.WriteByte(c)
		case c < ' ' || c == 0x7F:
			out.WriteString(`\` + strconv.FormatInt(int64(c), 16) + " ")
		default:
			out.Write([]byte{'\\', c})
		}
	}
	return out.String()
}
