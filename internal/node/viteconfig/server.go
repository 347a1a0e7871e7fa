package viteconfig

import (
	"context"

	"github.com/esvue/esvue/internal/node"
)

// Server holds the options for a development server. js/server.mjs fills it in.
type Server struct {
	Host             string
	Port             int
	StrictPort       bool
	Open             string
	Certificate, Key string // PEM

	AllowedHosts    []string // "*" allows any
	Headers         map[string]string
	Proxy           []Proxy
	CORS            *CORS // nil for the default
	HMR             HMR
	Origin, AppType string
	Allow           []string
	Deny            *Filter

	PollMilliseconds int
	Ignored          *Filter
	Ignores          node.Handle // the functions among watch.ignored, as one
}

// A Proxy is one entry of server.proxy.
type Proxy struct {
	Path, Target           string
	Pattern                *Pattern // if Path is a regular expression
	ChangeOrigin, Insecure bool
	Headers                map[string]string
	Rewrite                node.Handle
	ProxyOptions
}

// ProxyOptions change what a proxy sends, and what it passes back.
type ProxyOptions struct {
	Forwarded       bool // add the X-Forwarded headers
	FollowRedirects bool
	IgnorePath      bool // ask for the target's path alone
	NoTargetPath    bool // do not put the target's path in front
	RewriteWSOrigin bool // send the target as a WebSocket's Origin

	// These replace the attributes of cookies. The key "*" stands for any value, and the value "" removes the attribute.
	CookieDomains, CookiePaths map[string]string

	// These change a redirect to the target's host. RedirectToSelf takes the host that the browser asked for.
	RedirectHost, RedirectProtocol string
	RedirectToSelf                 bool

	TimeoutMilliseconds int // how long the target may take to begin its answer; 0 for no limit
}

// CORS holds server.cors.
type CORS struct {
	Origin node.Handle // an origin to Access-Control-Allow-Origin, or to ""
	CORSHeaders
}

// CORSHeaders are the values of the Access-Control headers. Without Methods and AllowedHeaders, a page may use any.
type CORSHeaders struct {
	Methods, AllowedHeaders, ExposedHeaders, MaxAge string
	Credentials                                     bool
}

// HMR holds the settings of hot updates.
type HMR struct {
	Off       bool `json:"off"` // a save updates no page
	NoOverlay bool `json:"noOverlay"`

	// Where pages connect, if not where they got their scripts. Path follows the base.
	Protocol string `json:"protocol"`
	Host     string `json:"host"`
	Port     int    `json:"port"`
	Path     string `json:"path"`
}

// UseServer reports whether a hook, of a plugin or of a proxy, may use the development server.
func (p *Plugins) UseServer() bool {
	return p.Has("configureServer", "handleHotUpdate", "hotUpdate", "watchChange", "transformIndexHtml", "proxy")
}

// CallServer runs an export of js/dev-server.mjs.
func (p *Plugins) CallServer(export string, args, result any) error {
	if err := p.node.Call(request("dev-server", export, args), result); err != nil {
		return p.diagnose(err)
	}
	return nil
}

type (
	pageRequestKey struct{}
	ssrKey         struct{}
)

// ForRequest returns a context in which transformIndexHtml hooks know the URL that a page was asked for by.
func ForRequest(ctx context.Context, path, originalURL string) context.Context {
	return context.WithValue(ctx, pageRequestKey{}, map[string]string{"path": path, "originalUrl": originalURL})
}

// ForSSR returns a context in which a development server's hooks work for the environment "ssr".
func ForSSR(ctx context.Context) context.Context { return context.WithValue(ctx, ssrKey{}, true) }

// hookRequest asks for an export of js/bridge.mjs, in the environment of ctx.
func hookRequest(ctx context.Context, export string, args any) node.Request {
	if ctx.Value(ssrKey{}) != nil {
		return request("ssr", "runHooks", map[string]any{"name": export, "args": args})
	}
	return request("bridge", export, args)
}
