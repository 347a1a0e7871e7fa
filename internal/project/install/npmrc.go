package install

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

const defaultRegistry = "https://registry.npmjs.org/"

// settings are npm's, by key: "registry", "@scope:registry", "//host/path/:_authToken".
type settings map[string]string

// readSettings reads the user's .npmrc, the project's, and npm's environment variables. The later ones win.
func readSettings(dir string) settings {
	environment := settings{}
	for _, variable := range os.Environ() {
		const prefix = "npm_config_"
		key, value, _ := strings.Cut(variable, "=")
		if value == "" || len(key) <= len(prefix) || !strings.EqualFold(key[:len(prefix)], prefix) {
			continue
		}
		if key = key[len(prefix):]; !strings.HasPrefix(key, "//") {
			key = strings.ToLower(key[:1] + strings.ReplaceAll(key[1:], "_", "-"))
		}
		environment[key] = value
	}
	s := settings{}
	s.read(environment["globalconfig"])
	if home, err := os.UserHomeDir(); err == nil || environment["userconfig"] != "" {
		s.read(cmp.Or(environment["userconfig"], filepath.Join(home, ".npmrc")))
	}
	s.read(filepath.Join(dir, ".npmrc"))
	maps.Copy(s, environment)
	return s
}

var variable = regexp.MustCompile(`\$\{[^${}]+\}`)

func (s settings) read(file string) {
	data, _ := os.ReadFile(file) // each file is optional
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		key, value, ok := strings.Cut(strings.TrimSpace(line), "=")
		if ok && !strings.HasPrefix(key, "#") && !strings.HasPrefix(key, ";") {
			s[iniText(key)] = iniText(value)
		}
	}
}

// iniText takes off quotes or a comment, and fills in ${VARIABLES}.
func iniText(text string) string {
	text = strings.TrimSpace(text)
	if last := len(text) - 1; last > 0 && text[0] == text[last] && (text[0] == '"' || text[0] == '\'') {
		text = text[1:last]
	} else if comment := strings.IndexAny(text, "#;"); comment >= 0 {
		text = strings.TrimSpace(text[:comment])
	}
	return variable.ReplaceAllStringFunc(text, func(reference string) string {
		return os.Getenv(strings.Trim(reference, "${}?"))
	})
}

// registryOf returns the URL of a package's registry, with a slash at the end.
func (s settings) registryOf(name string) string {
	scope, _, _ := strings.Cut(name, "/")
	return strings.TrimSuffix(cmp.Or(s[scope+":registry"], s["registry"], defaultRegistry), "/") + "/"
}

// authorization returns the header for the credentials whose host and path a URL lies under, or "".
func (s settings) authorization(to *url.URL) string {
	if to.Scheme != "https" && !s.namesPlainRegistry(to.Host) {
		return "" // a lock file or a redirect must not make a token travel in the clear
	}
	for dir := path.Clean("/" + to.Path); ; dir = path.Dir(dir) {
		prefix := "//" + to.Host + strings.TrimSuffix(dir, "/")
		setting := func(name string) string { return cmp.Or(s[prefix+"/:"+name], s[prefix+":"+name]) }
		switch {
		case setting("_authToken") != "":
			return "Bearer " + setting("_authToken")
		case setting("_auth") != "":
			return "Basic " + setting("_auth")
		case setting("username") != "":
			password, _ := base64.StdEncoding.DecodeString(setting("_password")) // the registry refuses a wrong one
			return "Basic " + base64.StdEncoding.EncodeToString([]byte(setting("username")+":"+string(password)))
		case dir == "/":
			return ""
		}
	}
}

func (s settings) namesPlainRegistry(host string) bool {
	for key, value := range s {
		if (key == "registry" || strings.HasSuffix(key, ":registry")) && strings.HasPrefix(value+"/", "http://"+host+"/") {
			return true
		}
	}
	return false
}

// skipsProxy reports whether noproxy lists a host, or a domain above it.
func (s settings) skipsProxy(host string) bool {
	for domain := range strings.SplitSeq(cmp.Or(s["noproxy"], os.Getenv("NO_PROXY")), ",") {
		if strings.HasSuffix("."+host, "."+strings.Trim(domain, ". ")) {
			return true
		}
	}
	return false
}
