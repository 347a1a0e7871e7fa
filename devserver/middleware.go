package devserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/esvue/esvue/internal/web/serve"
)

// handoverHeader carries a handover with a request between Go and Node. In an answer from Go, it says why there is
// none: it holds the URL that is left for later middleware, or a proxy's error.
const handoverHeader = "X-Esvue"

// routes say which requests the plugins' middleware may want. js/middleware.mjs of package viteconfig is the other side.
type routes struct {
	Port        int
	First, Last []string // the paths, in lower case, that middleware before and after the server's own is mounted under
	Proxies     []string // the Path of each proxy that has hooks
}

func isUnder(routes []string, path string) bool {
	path = strings.ToLower(path)
	return slices.ContainsFunc(routes, func(route string) bool { return strings.HasPrefix(path, route) })
}

// A handover is what one side tells the other of a request.
type handover struct {
	Token       string `json:"token"`
	Stage       string `json:"stage"` // for Node "first" or "last"; for Go "proxy", "files" or "page"
	OriginalURL string `json:"originalUrl"`
	Remote      string `json:"remote"`
	Port        int    `json:"port"`  // of the backdoor
	Proxy       string `json:"proxy"` // its Path
	Host        string `json:"host"`  // as it was before a proxy's hooks ran
}

// A backdoor is a private port, on which Node passes requests back. It opens with the first request that goes to Node.
type backdoor struct {
	mu        sync.Mutex
	secret    string
	server    *http.Server
	port      int
	transport http.Transport // to Node
	closed    bool
}

// token returns the secret without which neither side's port answers.
func (b *backdoor) token() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.secret = cmp.Or(b.secret, rand.Text())
	return b.secret
}

func (b *backdoor) open(handler http.HandlerFunc) (port int, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return 0, http.ErrServerClosed
	}
	if b.server == nil {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return 0, err
		}
		server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
		b.server, b.port, b.transport.DisableCompression = server, listener.Addr().(*net.TCPAddr).Port, true
		go func() { _ = server.Serve(listener) }() // until close
	}
	return b.port, nil
}

func (b *backdoor) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	b.transport.CloseIdleConnections()
	if b.server != nil {
		_ = b.server.Close() // nobody is left to tell
	}
}

// passToPlugins has Node answer a request, as if it were for uri, from one stage of the middleware on.
func (s *Server) passToPlugins(w http.ResponseWriter, r *http.Request, to *routes, stage string, uri *url.URL) {
	fail := func(w http.ResponseWriter, r *http.Request, err error) {
		if !errors.Is(err, context.Canceled) {
			s.log.line("the plugins' middleware failed on %s: %v", r.URL.EscapedPath(), err)
		}
		http.Error(w, "the plugins' middleware failed: "+err.Error(), http.StatusBadGateway)
	}
	port, err := s.backdoor.open(s.takeBack)
	if err != nil {
		fail(w, r, err)
		return
	}
	remote, _, _ := net.SplitHostPort(r.RemoteAddr)
	note, _ := json.Marshal(handover{Token: s.backdoor.token(), Stage: stage, OriginalURL: r.URL.RequestURI(), Remote: remote, Port: port})
	reverse := httputil.ReverseProxy{Transport: &s.backdoor.transport, ErrorHandler: fail, FlushInterval: -1}
	reverse.Rewrite = func(request *httputil.ProxyRequest) {
		host := net.JoinHostPort("127.0.0.1", strconv.Itoa(to.Port))
		request.Out.URL = &url.URL{Scheme: "http", Host: host, Path: uri.Path, RawPath: uri.RawPath, RawQuery: uri.RawQuery}
		serve.KeepForwarded(request)
		request.Out.Header.Set(handoverHeader, url.PathEscape(string(note)))
	}
	reverse.ModifyResponse = func(response *http.Response) error {
		serve.GiveWay(w.Header(), response.Header)
		return nil
	}
	reverse.ServeHTTP(w, r)
}

// takeBack does the server's own part for a request that is on its way through the middleware.
func (s *Server) takeBack(w http.ResponseWriter, r *http.Request) {
	var from handover
	note, _ := url.PathUnescape(r.Header.Get(handoverHeader))
	if json.Unmarshal([]byte(note), &from) != nil || subtle.ConstantTimeCompare([]byte(from.Token), []byte(s.backdoor.token())) == 0 {
		http.Error(w, "this port is for the development server's own use", http.StatusForbidden)
		return
	}
	r.Header.Del(handoverHeader)
	r.RemoteAddr = net.JoinHostPort(from.Remote, "0")
	s.untilClosed(w, r, func(r *http.Request) {
		switch site := s.site.Load(); {
		case from.Stage == "page":
			s.servePage(w, r, site, r.URL, from.OriginalURL)
		case from.Stage == "proxy" && site.proxies.Named(from.Proxy) != nil:
			site.proxies.Named(from.Proxy).Forward(w, r, r.URL, from.Host, func(err error) {
				w.Header().Set(handoverHeader, url.PathEscape(err.Error()))
			})
		default:
			if left := s.serveFile(w, r, site); left != nil {
				w.Header().Set(handoverHeader, url.PathEscape(left.RequestURI()))
			}
		}
	})
}

// findProxy returns the Path of the proxy for a path and query, or "".
func (s *site) findProxy(uri string) (string, error) {
	if found := s.proxyFor(uri); found != nil {
		return found.Path(), nil
	}
	return "", nil
}

func (s *site) rewriteForProxy(args struct{ Proxy, URL string }) (string, error) {
	return s.proxies.Named(args.Proxy).Rewrite(args.URL)
}
