// Package media knows the kinds of file that are assets, and writes them as data URLs.
package media

import (
	"encoding/base64"
	"mime"
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/internal/build/urls"
)

// Type returns the media type of the kinds of file that are assets by their extension, and "" for others.
func Type(file string) string {
	switch extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(file), ".")); extension {
	case "apng", "avif", "bmp", "gif", "jpeg", "jxl", "png", "webp":
		return "image/" + extension
	case "jpg", "jfif", "pjpeg", "pjp":
		return "image/jpeg"
	case "svg":
		return "image/svg+xml"
	case "ico", "cur":
		return "image/x-icon"
	case "mp4", "webm":
		return "video/" + extension
	case "mov":
		return "video/quicktime"
	case "aac", "flac", "ogg", "wav":
		return "audio/" + extension
	case "opus":
		return "audio/ogg"
	case "mp3":
		return "audio/mpeg"
	case "m4a":
		return "audio/mp4"
	case "otf", "ttf", "woff", "woff2":
		return "font/" + extension
	case "eot":
		return "application/vnd.ms-fontobject"
	case "webmanifest":
		return "application/manifest+json"
	case "pdf":
		return "application/pdf"
	case "txt":
		return "text/plain"
	case "vtt":
		return "text/vtt"
	}
	return ""
}

// ContentType returns the header for the kinds of file that apps are made of, and "" for others. It does without the
// system's table of types, which is slow to load, missing from small containers, and on Windows often wrong.
func ContentType(file string) string {
	kind := Type(file)
	switch extension := strings.ToLower(filepath.Ext(file)); extension {
	case ".js", ".mjs", ".cjs":
		kind = "text/javascript"
	case ".html", ".htm":
		kind = "text/html"
	case ".css":
		kind = "text/css"
	case ".json", ".map":
		kind = "application/json"
	case ".wasm", ".xml":
		kind = "application/" + extension[1:]
	}
	if strings.HasPrefix(kind, "text/") {
		return kind + "; charset=utf-8"
	}
	return kind
}

// DataURL returns a URL that holds the contents of a file.
func DataURL(file, contents string) string {
	kind := Type(file)
	if kind == "" {
		kind = otherType(filepath.Ext(file))
	}
	// Text in an SVG, and quotes within quotes, would not survive the shorter form.
	if kind == "image/svg+xml" && !strings.Contains(contents, "'") && !strings.Contains(contents, "<text") && !strings.Contains(contents, "<foreignObject") {
		compact := strings.ReplaceAll(strings.Join(strings.Fields(strings.TrimPrefix(contents, "\uFEFF")), " "), "> <", "><")
		return "data:image/svg+xml," + urls.EscapeExcept(strings.ReplaceAll(compact, `"`, "'"), "'=:;,!*()")
	}
	return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString([]byte(contents))
}

// otherType asks Go's built-in table for the extensions that it has on every machine.
func otherType(extension string) string {
	switch extension {
	case ".md":
		return "text/markdown"
	case ".csv":
		return "text/csv"
	case ".css", ".html", ".js", ".mjs", ".json", ".wasm", ".xml":
		kind, _, _ := strings.Cut(mime.TypeByExtension(extension), ";")
		return kind
	}
	return "application/octet-stream"
}
