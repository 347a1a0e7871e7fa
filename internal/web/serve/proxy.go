package serve

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/esvue/esvue/internal/build/config"
)

// A Proxy passes the requests that match one rule, WebSockets too, to another server.
type Proxy struct {
	rule      config.Proxy
	matches   func(uri string) bool
	transport *http.Transport
	log       Logf
}

func newProxy(rule config.Proxy, log Logf) *Proxy {
	p := &Proxy{rule: rule, matches: rule.Match, log: log, transport: &http.Transport{
		TLSClientConfig:       &tls.Config{InsecureSkipVerify: rule.Insecure},
		DisableCompression:    true,
		IdleConnTimeout:       time.Minute,
		ResponseHeaderTimeout: time.Duration(rule.TimeoutMilliseconds) * time.Millisecond,
	}}
	if p.matches != nil {
		return p
	}
	p.matches = func(uri string) bool { return strings.HasPrefix(uri, rule.Path) }
	if strings.HasPrefix(rule.Path, "^") {
		if pattern, err := regexp.Compile(rule.Path); err != nil {
			log("the proxy for %s is off: %v", rule.Path, err)
		} else {
			p.matches = pattern.MatchString
		}
	}
	return p
}

// Path returns that of its rule.
func (p *Proxy) Path() string { return p.rule.Path }

func parseTarget(text string) (*url.URL, error) {
	if target, err := url.Parse(text); err == nil && target.Host != "" {
		target.Scheme = strings.Replace(target.Scheme, "ws", "http", 1)
		if target.Scheme == "http" || target.Scheme == "https" {
			return target, nil
		}
	}
	return nil, fmt.Errorf("its target, %q, is not a URL such as http://localhost:8080", text)
}

// Rewrite returns the path and query to ask the target for.
func (p *Proxy) Rewrite(uri string) (_ string, err error) {
	if p.rule.Rewrite != nil {
		uri, err = p.rule.Rewrite(uri)
	}
	return "/" + strings.TrimPrefix(uri, "/"), err
}

// ServeHTTP passes a request on, whether or not it matches.
func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	uri, err := p.Rewrite(r.URL.RequestURI())
	var to *url.URL
	if err == nil {
		to, err = url.ParseRequestURI(uri)
	}
	if err != nil {
		p.fail(w, r, err)
		return
	}
	p.Forward(w, r, to, r.Host, func(error) {})
}

// Forward asks the target for a path and query. host is the Host that the browser sent, which a hook may have replaced
// since. failed hears of an error before it is answered.
func (p *Proxy) Forward(w http.ResponseWriter, r *http.Request, to *url.URL, host string, failed func(error)) {
	fail := func(w http.ResponseWriter, r *http.Request, err error) {
		failed(err)
		p.fail(w, r, err)
	}
	target, err := parseTarget(p.rule.Target)
	if err != nil {
		fail(w, r, err)
		return
	}
	reverse := httputil.ReverseProxy{Transport: p.transport, ErrorHandler: fail, FlushInterval: -1}
	if p.rule.FollowRedirects && !IsUpgrade(r) {
		reverse.Transport = follower{&http.Client{Transport: p.transport}}
	}
	reverse.Rewrite = func(request *httputil.ProxyRequest) {
		out := request.Out
		out.URL = p.destination(target, to)
		if p.rule.ChangeOrigin && r.Host == host { // else a hook has chosen
			out.Host = ""
		}
		p.setHeaders(request, target, host)
	}
	reverse.ModifyResponse = func(response *http.Response) error {
		p.rewriteCookies(response.Header["Set-Cookie"])
		p.rewriteRedirect(response.Header, target, host)
		GiveWay(w.Header(), response.Header)
		return nil
	}
	reverse.ServeHTTP(w, r)
}

// A follower is a transport that follows redirects.
type follower struct{ client *http.Client }

func (f follower) RoundTrip(r *http.Request) (*http.Response, error) {
	r.RequestURI = "" // a client refuses it
	return f.client.Do(r)
}

func (p *Proxy) destination(target, asked *url.URL) *url.URL {
	base := *target
	if p.rule.NoTargetPath {
		base.Path, base.RawPath, base.RawQuery = "", "", ""
	}
	if p.rule.IgnorePath {
		return &base
	}
	joined := httputil.ProxyRequest{Out: &http.Request{URL: &url.URL{Path: asked.Path, RawPath: asked.RawPath, RawQuery: asked.RawQuery}}}
	joined.SetURL(&base)
	return joined.Out.URL
}

// setHeaders completes a request that the browser sent to host.
func (p *Proxy) setHeaders(request *httputil.ProxyRequest, target *url.URL, host string) {
	in, out := request.In, request.Out
	KeepForwarded(request)
	if p.rule.Forwarded {
		remote, _, _ := net.SplitHostPort(in.RemoteAddr)
		protocol, port := "http", "80"
		if in.TLS != nil {
			protocol, port = "https", "443"
		}
		for name, value := range map[string]string{"For": remote, "Proto": protocol, "Port": cmp.Or((&url.URL{Host: host}).Port(), port)} {
			name = "X-Forwarded-" + name
			out.Header.Set(name, strings.Join(append(in.Header.Values(name), value), ","))
		}
		out.Header.Set("X-Forwarded-Host", cmp.Or(in.Header.Get("X-Forwarded-Host"), host))
	}
	if p.rule.RewriteWSOrigin && IsUpgrade(in) && in.Header.Get("Origin") != "" {
		out.Header.Set("Origin", target.Scheme+"://"+target.Host)
	}
	for key, value := range p.rule.Headers {
		out.Header.Set(key, value)
		if strings.EqualFold(key, "Host") {
			out.Host = value
		}
	}
}

// KeepForwarded passes on what a proxy in front of the server has said, which ReverseProxy would drop.
func KeepForwarded(request *httputil.ProxyRequest) {
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values := request.In.Header[name]; values != nil {
			request.Out.Header[name] = values
		}
	}
}

// GiveWay lets another server's headers replace those that the guards have set, instead of joining them.
func GiveWay(own, theirs http.Header) {
	for name := range theirs {
		if name != "Vary" {
			own.Del(name)
		}
	}
}

func (p *Proxy) rewriteCookies(cookies []string) {
	replacements := map[string]map[string]string{"domain": p.rule.CookieDomains, "path": p.rule.CookiePaths}
	for i, cookie := range cookies {
		pair, attributes, _ := strings.Cut(cookie, ";")
		kept := []string{pair}
		for attribute := range strings.SplitSeq(attributes, ";") {
			name, value, _ := strings.Cut(attribute, "=")
			table := replacements[strings.ToLower(strings.TrimSpace(name))]
			replacement, found := table[strings.TrimSpace(value)]
			if !found {
				replacement, found = table["*"]
			}
			if found && replacement != "" {
				kept = append(kept, name+"="+replacement)
			} else if !found && attribute != "" {
				kept = append(kept, attribute)
			}
		}
		cookies[i] = strings.Join(kept, ";")
	}
}

func (p *Proxy) rewriteRedirect(header http.Header, target *url.URL, host string) {
	location, err := url.Parse(header.Get("Location"))
	if err != nil || location.Host != target.Host {
		return
	}
	if p.rule.RedirectToSelf {
		location.Host = host
	}
	location.Host = cmp.Or(p.rule.RedirectHost, location.Host)
	location.Scheme = cmp.Or(strings.TrimSuffix(p.rule.RedirectProtocol, ":"), location.Scheme)
	header.Set("Location", location.String())
}

func (p *Proxy) fail(w http.ResponseWriter, r *http.Request, err error) {
	text := fmt.Sprintf("the proxy for %s failed on %s: %v", p.rule.Path, r.URL.EscapedPath(), err)
	if r.Context().Err() == nil {
		p.log("%s", text)
	}
	http.Error(w, text, http.StatusBadGateway)
}
