// Notes is a Go server with a JSON API and a Vue app. It runs with hot updates in development, and is one binary, with
// the app embedded, when built with the tag "production". README.md has the commands.
package main

import (
	"context"
	"errors"
	"flag"
	"html/template"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/esvue/esvue/devserver/tags"
)

//go:generate go run build.go

// staticBase is where the app's scripts, styles and images are served.
const staticBase = "/static/"

// A frontend serves the app: development.go and production.go each make one.
type frontend struct {
	http.Handler
	tags  tags.Func
	close func() error
}

const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Notes</title>
<link rel="icon" href="data:,">
{{tags "src/main.ts"}}
<div id="app" data-started="{{.}}"></div>
`

func routes(web *frontend) http.Handler {
	index := template.Must(template.New("").Funcs(template.FuncMap{"tags": web.tags}).Parse(page))
	started := time.Now().Format(time.TimeOnly)
	var notes notebook

	mux := http.NewServeMux()
	mux.Handle(staticBase, web)
	mux.HandleFunc("GET /api/notes", notes.list)
	mux.HandleFunc("POST /api/notes", notes.add)
	mux.HandleFunc("DELETE /api/notes/{id}", notes.remove)
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		if err := index.Execute(w, started); err != nil {
			log.Print(err)
		}
	})
	return http.NewCrossOriginProtection().Handler(mux)
}

func run(address string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	web, err := newFrontend()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, web.close()) }()

	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	log.Printf("serving at http://%s/", listener.Addr())
	server := &http.Server{Handler: routes(web), ReadHeaderTimeout: time.Minute}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func main() {
	address := flag.String("listen", "127.0.0.1:8080", "the address to listen on")
	flag.Parse()
	if err := run(*address); err != nil {
		log.Fatal(err)
	}
}
