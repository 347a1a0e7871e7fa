package site

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/andybalholm/brotli"
)

const scriptPath = "/assets/index-7QK2M4XA.js"

var script = func() string {
	var text strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&text, "export const value%d = %d;\n", i, i*i)
	}
	return text.String()
}()

func output() fstest.MapFS {
	files := fstest.MapFS{scriptPath[1:]: {Data: []byte(script)}}
	for _, name := range []string{
		"index.html", "about.html", "admin/index.html", "robots.txt", "images/é b.png", "ready.css", "ready.css.br",
		".vite/manifest.json", ".env", ".gitkeep", "embed.go", ".well-known/security.txt",
	} {
		files[name] = &fstest.MapFile{Data: []byte(name)}
	}
	return files
}

// ask sends a request such as "GET /", with headers such as "Accept: text/html".
func ask(handler http.Handler, line string, headers ...string) *httptest.ResponseRecorder {
	method, target, _ := strings.Cut(line, " ")
	request := httptest.NewRequest(method, target, nil)
	for _, header := range headers {
		key, value, _ := strings.Cut(header, ": ")
		request.Header.Add(key, value)
	}
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	return response
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// wantRoutes compares each path's answer: a file's text, a redirect's target, or a status.
func wantRoutes(t *testing.T, handler http.Handler, accept string, routes map[string]string) {
	t.Helper()
	for path, answer := range routes {
		response := ask(handler, "GET "+path, "Accept: "+accept)
		got := strconv.Itoa(response.Code)
		switch response.Code {
		case http.StatusOK:
			got = response.Body.String()
		case http.StatusFound:
			got = "to " + response.Header().Get("Location")
		}
		want(t, path, got, answer)
	}
}

func TestRoutes(t *testing.T) {
	handler := New(output(), Options{})
	wantRoutes(t, handler, "text/html,*/*", map[string]string{
		"/": "index.html", "/index.html": "index.html", "/users/7": "index.html", "/users/ada.l": "index.html",
		"/about": "about.html", "/admin/": "admin/index.html", "/admin?a=1": "to ./admin/?a=1",
		"/images/": "index.html", "/images/%C3%A9%20b.png": "images/é b.png", "/.well-known/security.txt": ".well-known/security.txt",
		"/assets/gone-AAAAAAAA.js": "404", "/assets/gone.bin": "404", "/gone.png": "404",
		"/.vite/manifest.json": "404", "/.VITE/manifest.json": "404", "/.vite/": "404", "/a/%2e%2e/.vite/manifest.json": "404",
		"/.env": "404", "/.gitkeep": "404", "/embed.go": "404", "/../index.html": "404",
	})
	wantRoutes(t, handler, "*/*", map[string]string{"/users/7": "index.html", "/gone.bin": "404"})
	wantRoutes(t, handler, "application/json", map[string]string{"/api/gone": "404"})
	want(t, "POST", ask(handler, "POST /").Code, http.StatusMethodNotAllowed)
}

func TestOptions(t *testing.T) {
	for _, base := range []string{"/app/", "/app", "app", "https://example.com/app/"} {
		wantRoutes(t, New(output(), Options{Base: base}), "text/html", map[string]string{
			"/": "to /app/", "/app": "to /app/", "/app/": "index.html", "/app/robots.txt": "robots.txt", "/robots.txt": "404", "/apple": "404",
		})
	}
	stripped := http.StripPrefix("/app/", New(output(), Options{Base: "./"}))
	wantRoutes(t, stripped, "text/html", map[string]string{"/app/": "index.html", "/app/robots.txt": "robots.txt"})
	wantRoutes(t, New(output(), Options{NoFallback: true}), "text/html", map[string]string{"/": "index.html", "/users": "404"})
	wantRoutes(t, New(output(), Options{Fallback: "about.html"}), "text/html", map[string]string{"/users": "about.html"})
}

func TestIsHashed(t *testing.T) {
	for name := range strings.FieldsSeq(`assets/index-7QK2M4XA.js assets/a-ABCDEFGH.png assets/index-BxT_9-aQ.css js/app.3f9a01bc.js
		static/my-page-7QK2M4XA2B.js`) {
		want(t, name, IsHashed(name), true)
	}
	for name := range strings.FieldsSeq(`sw.js assets/app.js assets/logo-original.png assets/Inter-SemiBold.woff2 assets/menu-20240101.pdf
		assets/hero-800x1200.jpg assets/a-IMG_1234.jpg LICENSE-APACHEV2.txt assets/page-7QK2M4XA.html service-worker-v2-final.js`) {
		want(t, name, IsHashed(name), false)
	}
}

func TestCaching(t *testing.T) {
	files := output()
	handler := New(files, Options{})
	want(t, "hashed", ask(handler, "GET "+scriptPath).Header().Get("Cache-Control"), "public, max-age=31536000, immutable")
	first := ask(handler, "GET /users/7").Header()
	want(t, "page", first.Get("Cache-Control"), "no-cache")
	want(t, "unchanged", ask(handler, "GET /", "If-None-Match: "+first.Get("Etag")).Code, http.StatusNotModified)

	files["index.html"] = &fstest.MapFile{Data: []byte("INDEX.HTML"), ModTime: time.Unix(1, 0)}
	want(t, "changed", ask(handler, "GET /", "If-None-Match: "+first.Get("Etag")).Body.String(), "INDEX.HTML")
}

func TestEncodings(t *testing.T) {
	handler := New(output(), Options{})
	tags := map[string]bool{}
	for accepted, encoding := range map[string]string{
		"": "", "gzip, deflate, br": "br", "GZIP": "gzip", "br;q=0, *": "gzip", "br; q=0.1, gzip": "gzip", "gzip;q=0": "", "zstd": "",
	} {
		accept := "Accept-Encoding: " + accepted
		response := ask(handler, "GET "+scriptPath, accept)
		header := response.Header()
		want(t, accept, header.Get("Content-Encoding"), encoding)
		want(t, accept, header.Get("Content-Length"), strconv.Itoa(response.Body.Len()))
		want(t, accept, header.Get("Content-Type"), "text/javascript; charset=utf-8")
		want(t, accept, header.Get("Vary"), "Accept-Encoding")
		tags[header.Get("Etag")] = true

		var body io.Reader = response.Body
		switch encoding {
		case "br":
			body = brotli.NewReader(body)
		case "gzip":
			body, _ = gzip.NewReader(body)
		}
		text, err := io.ReadAll(body)
		want(t, accept, err == nil && string(text) == script, true)

		head := ask(handler, "HEAD "+scriptPath, accept)
		want(t, "HEAD's length", head.Header().Get("Content-Length"), header.Get("Content-Length"))
		want(t, "HEAD's body", head.Body.Len(), 0)
		want(t, "revalidation", ask(handler, "GET "+scriptPath, accept, "If-None-Match: "+header.Get("Etag")).Code, http.StatusNotModified)
	}
	want(t, "different tags", len(tags), 3)
	want(t, "precompressed", ask(handler, "GET /ready.css", "Accept-Encoding: br").Body.String(), "ready.css.br")
}

func TestRangeOfFileThatCannotSeek(t *testing.T) {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	want(t, "packing", writer.AddFS(output()), nil)
	want(t, "closing", writer.Close(), nil)
	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	want(t, "opening", err, nil)

	response := ask(New(archive, Options{}), "GET "+scriptPath, "Range: bytes=7-11", "Accept-Encoding: br")
	want(t, "status", response.Code, http.StatusPartialContent)
	want(t, "body", response.Body.String(), "const")
}

func BenchmarkServe(b *testing.B) {
	for name, handler := range map[string]http.Handler{"site": New(output(), Options{}), "FileServerFS": http.FileServerFS(output())} {
		for _, accepted := range []string{"identity", "br"} {
			b.Run(name+"/"+accepted, func(b *testing.B) {
				server := httptest.NewServer(handler)
				defer server.Close()
				request, _ := http.NewRequest(http.MethodGet, server.URL+scriptPath, nil)
				request.Header.Set("Accept-Encoding", accepted)
				var size int64
				for b.Loop() {
					response, err := server.Client().Do(request)
					if err != nil {
						b.Fatal(err)
					}
					size, _ = io.Copy(io.Discard, response.Body)
					_ = response.Body.Close()
				}
				b.ReportMetric(float64(size), "sent-B/op")
			})
		}
	}
}
