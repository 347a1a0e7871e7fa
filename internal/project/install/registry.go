package install

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
)

const (
	maxDownload = 1 << 30
	tries       = 3
	retryPause  = 300 * time.Millisecond
)

var errNotFound = errors.New("status 404")

// A client downloads packages as npm's settings say.
type client struct {
	settings  settings
	dir       string // where "file:" paths start
	transport *http.Transport
}

func newClient(s settings, dir string) (*client, error) {
	transport := &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		TLSClientConfig:       &tls.Config{InsecureSkipVerify: s["strict-ssl"] == "false"},
		ForceAttemptHTTP2:     true,
		MaxIdleConnsPerHost:   downloads,
		TLSHandshakeTimeout:   30 * time.Second,
		ResponseHeaderTimeout: time.Minute,
	}
	if proxy, err := url.Parse(cmp.Or(s["https-proxy"], s["proxy"])); err == nil && proxy.Host != "" {
		transport.Proxy = func(r *http.Request) (*url.URL, error) {
			if s.skipsProxy(r.URL.Hostname()) {
				return nil, nil
			}
			return proxy, nil
		}
	}
	if file := s["cafile"]; file != "" {
		certificates, err := os.ReadFile(file)
		if err != nil {
			return nil, fmt.Errorf("npm's cafile: %w", err)
		}
		transport.TLSClientConfig.RootCAs = x509.NewCertPool()
		transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(certificates)
	}
	return &client{settings: s, dir: dir, transport: transport}, nil
}

// RoundTrip chooses credentials for each request by itself, so that none follow a redirect to another server.
func (c *client) RoundTrip(r *http.Request) (*http.Response, error) {
	if header := c.settings.authorization(r.URL); header != "" {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", header)
	}
	return c.transport.RoundTrip(r)
}

// archive returns a package's archive, once it has matched its hash.
func (c *client) archive(ctx context.Context, e *entry) ([]byte, error) {
	address, integrity := c.addressOf(e), e.Integrity
	if !strings.HasPrefix(address, "http") && !strings.HasPrefix(address, "file:") {
		return nil, errors.New("it comes from a Git repository, and only a package manager can install that")
	}
	data, err := c.get(ctx, address)

	// The registry knows what the lock file leaves out: a hash, or an address that is not the usual one.
	if integrity == "" && err == nil || e.Resolved == "" && errors.Is(err, errNotFound) {
		published, lookErr := c.lookUp(ctx, e)
		if lookErr != nil {
			return nil, cmp.Or(err, fmt.Errorf("the lock file has no integrity hash for it, nor has the registry: %w", lookErr))
		}
		integrity = cmp.Or(integrity, published.Integrity)
		if err != nil {
			data, err = c.get(ctx, published.Tarball)
		}
	}
	if err != nil {
		return nil, err
	}
	return data, checkIntegrity(data, integrity)
}

// addressOf takes npm's own registry in a lock file to mean the configured one, as npm does.
func (c *client) addressOf(e *entry) string {
	name := e.realName()
	registry := c.settings.registryOf(name)
	if e.Resolved == "" {
		return registry + name + "/-/" + path.Base(name) + "-" + e.Version + ".tgz"
	}
	if rest, ok := strings.CutPrefix(e.Resolved, defaultRegistry); ok {
		return registry + rest
	}
	return e.Resolved
}

type distribution struct{ Tarball, Integrity string }

func (c *client) lookUp(ctx context.Context, e *entry) (distribution, error) {
	name := e.realName()
	data, err := c.get(ctx, c.settings.registryOf(name)+strings.Replace(name, "/", "%2f", 1))
	if err != nil {
		return distribution{}, err
	}
	var document struct {
		Versions map[string]struct{ Dist distribution }
	}
	if err := json.Unmarshal(data, &document); err != nil {
		return distribution{}, err
	}
	found := document.Versions[e.Version].Dist
	if !strings.HasPrefix(found.Tarball, "http") {
		return distribution{}, errors.New("it does not list this version")
	}
	return found, nil
}

// get tries again after a failure that may pass.
func (c *client) get(ctx context.Context, address string) ([]byte, error) {
	if file, ok := strings.CutPrefix(address, "file:"); ok {
		if !filepath.IsAbs(file) {
			file = filepath.Join(c.dir, file)
		}
		return os.ReadFile(file)
	}
	for try := 1; ; try++ {
		data, mayPass, err := c.getOnce(ctx, address)
		if !mayPass || try == tries {
			return data, err
		}
		select {
		case <-ctx.Done():
			return nil, err
		case <-time.After(retryPause * time.Duration(try*try)):
		}
	}
}

func (c *client) getOnce(ctx context.Context, address string) (data []byte, mayPass bool, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, false, err
	}
	if strings.HasSuffix(request.URL.Path, ".tgz") {
		request.Header.Set("Accept-Encoding", "identity") // the hash is that of the compressed bytes
	}
	response, err := (&http.Client{Transport: c, Timeout: 10 * time.Minute}).Do(request)
	if err != nil {
		return nil, true, err
	}
	defer func() { _ = response.Body.Close() }() // it was only read
	shown := request.URL.Redacted()
	switch status := response.StatusCode; status {
	case http.StatusOK:
	case http.StatusNotFound:
		return nil, false, fmt.Errorf("%s: %w", shown, errNotFound)
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, false, fmt.Errorf("%s: status %d; check the token for //%s/ in .npmrc", shown, status, request.URL.Host)
	default:
		return nil, status >= 500 || status == http.StatusTooManyRequests, fmt.Errorf("%s: status %d", shown, status)
	}
	data, err = io.ReadAll(io.LimitReader(response.Body, maxDownload+1))
	if len(data) > maxDownload {
		return nil, false, fmt.Errorf("%s is larger than 1 GiB", shown)
	}
	return data, err != nil, err
}
