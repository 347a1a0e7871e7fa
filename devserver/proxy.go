package devserver

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/esvue/esvue/app"
)

// A proxy passes the requests that match one rule, WebSockets too, to another server.
type proxy struct {
	rule      app.Proxy
	pattern   *regexp.Regexp // nil when the rule's path is a prefix
	target    *url.URL       // nil when the rule's is no URL
	transport *http.Transport
	log       *logger
}

// newProxy logs what is wrong with a rule, and keeps the server going.
func newProxy(rule app.Proxy, log *logger) *proxy {
	p := &proxy{rule: rule, log: log, transport: &http.Transport{
		TLSClientConfig:    &tls.Config{InsecureSkipVerify: rule.Insecure},
		DisableCompression: true,
		IdleConnTimeout:    time.Minute,
	}}
	var err error
	if strings.HasPrefix(rule.Path, "^") {
		if p.pattern, err = regexp.Compile(rule.Path); err != nil {
			log.line("the proxy for %s is off: %v", rule.Path, err)
		}
	}
	if p.target, err = parseTarget(rule.Target); err != nil {
		log.line("the proxy for %s is off: %v", rule.Path, err)
	}
	return p
}

func parseTarget(text string) (*url.URL, error) {
	if target, err := url.Parse(text); err == nil && target.Host != "" {
		target.Scheme = strings.Replace(target.Scheme, "ws", "http", 1)
		if target.Scheme == "http" || target.Scheme == "https" {
			return target, nil
		}
	}
	return nil, fmt.Errorf("its target, %q, is not a URL such as http://localhost:8080", text)
}

func (p *proxy) matches(r *http.Request) bool {
	if p.pattern != nil {
		return p.pattern.MatchString(r.URL.RequestURI())
	}
	return strings.HasPrefix(r.URL.RequestURI(), p.rule.Path)
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	to, err := p.destination(r)
	if err != nil {
		p.fail(w, r, err)
		return
	}
	reverse := httputil.ReverseProxy{Transport: p.transport, ErrorHandler: p.fail, FlushInterval: -1}
	reverse.Rewrite = func(request *httputil.ProxyRequest) {
		out := request.Out
		out.URL.Path, out.URL.RawPath, out.URL.RawQuery = to.Path, to.RawPath, to.RawQuery
		request.SetURL(p.target)
		if !p.rule.ChangeOrigin {
			out.Host = r.Host
		}
		for key, value := range p.rule.Headers {
			out.Header.Set(key, value)
			if strings.EqualFold(key, "Host") {
				out.Host = value
			}
		}
	}
	reverse.ServeHTTP(w, r)
}

// destination returns the path and query to ask the target for.
func (p *proxy) destination(r *http.Request) (*url.URL, error) {
	if p.target == nil {
		return parseTarget(p.rule.Target)
	}
	if p.rule.Rewrite == nil {
		return r.URL, nil
	}
	uri, err := p.rule.Rewrite(r.URL.RequestURI())
	if err != nil {
		return nil, err
	}
	return url.ParseRequestURI("/" + strings.TrimPrefix(uri, "/"))
}

func (p *proxy) fail(w http.ResponseWriter, r *http.Request, err error) {
	text := fmt.Sprintf("the proxy for %s failed on %s: %v", p.rule.Path, r.URL.EscapedPath(), err)
	if r.Context().Err() == nil {
		p.log.line("%s", text)
	}
	http.Error(w, text, http.StatusBadGateway)
}
