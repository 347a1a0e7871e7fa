package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/pkg/browser"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/devserver"
	"github.com/esvue/esvue/internal/node"
)

const devHelp = `Serve a Vue project from memory, with hot updates.

Usage:
  bundle dev [DIR | PAGE.html...] [flags]

Flags:
  --port=N                  the port; 0 takes any free one (default: the first free one from 5173)
  --host=ADDRESS            where to listen; 0.0.0.0 lets other machines in (default: 127.0.0.1)
  --open                    open the app in the browser
  --proxy=PATH=URL          pass requests under PATH, WebSockets too, to another server
  --allow-host=NAME         answer requests for this host name too; .NAME includes all names under it
  --install                 first run the project's package manager, if its packages are missing
` + projectFlagsHelp + `

Examples:
  bundle dev --install fixtures/demo
  bundle dev --port=3000 --proxy=/api=http://localhost:8080
`

const (
	defaultHost = "127.0.0.1"
	defaultPort = 5173
	portTries   = 20
)

// devFlags fills options. It sets port only if the flag is given, as 0 is a choice too.
func devFlags(options *app.Options, port *int) *flagSet {
	server := &options.Server
	flags := projectFlags("bundle dev", devHelp, options)
	flags.flags = append(flags.flags,
		stringFlag("--host", &server.Host),
		switchFlag("--open", func(on bool) {
			if on {
				server.Open = "/"
			}
		}),
		listFlag("--allow-host", &server.AllowedHosts),
		flag{"--port=", func(value string) error {
			n, err := strconv.ParseUint(value, 10, 16)
			if err != nil {
				return errors.New("it takes a number from 0 to 65535")
			}
			*port = int(n)
			return nil
		}},
		flag{"--proxy=", func(value string) error {
			path, target, _ := strings.Cut(value, "=")
			if to, err := url.Parse(target); err != nil || to.Host == "" || strings.IndexAny(path, "/^") != 0 {
				return errors.New("write it as --proxy=/api=http://localhost:8080")
			}
			server.Proxy = append(server.Proxy, app.Proxy{Path: path, Target: target, ChangeOrigin: true})
			return nil
		}},
	)
	return flags
}

func runDev(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	options := app.Options{StopInstall: ctx}
	port := -1
	flags := devFlags(&options, &port)
	operands, err := flags.parse(args)
	if err == nil {
		err = chooseInputs(&options, operands)
	}
	if err == nil && len(options.Entries) > 0 {
		err = fmt.Errorf("%q is neither a folder nor a page", options.Entries[0])
	}
	if err != nil {
		return flags.stop(err, stdout, stderr)
	}

	prepareHeap(128, 150)
	log := newConsole(stderr, api.ColorIfTerminal)
	opened := context.AfterFunc(ctx, node.Shutdown) // a config may take long to run
	server, err := devserver.New(devserver.Options{App: options, Log: log, Color: log.color})
	opened()
	if err == nil {
		if ctx.Err() == nil { // it may have been interrupted while installing
			err = serve(ctx, server, port, newConsole(stdout, api.ColorIfTerminal))
		}
		err = errors.Join(err, server.Close())
	}
	if err != nil {
		log.messages(app.Messages(err), nil, 0)
		return exitFailed
	}
	return exitOK
}

// serve listens until it is interrupted.
func serve(ctx context.Context, handler *devserver.Server, port int, out console) error {
	settings := handler.Settings()
	listener, err := listen(settings.Server, port)
	if err != nil {
		return err
	}
	address := *listener.Addr().(*net.TCPAddr)
	note := ""
	if !address.IP.IsLoopback() {
		note = " (other machines can reach it too)"
	}
	if address.IP.IsUnspecified() {
		address.IP = net.ParseIP(defaultHost)
	}
	secure := settings.Server.TLS != nil
	handler.Listening(listener.Addr().(*net.TCPAddr), secure)
	link := url.URL{Scheme: "http", Host: address.String(), Path: settings.Base}
	if secure {
		link.Scheme = "https"
	}
	say(out, "Serving at %s%s\n", out.paint(cyan, link.String()), note)

	if page := settings.Server.Open; page != "" {
		openBrowser(&link, page, out)
	}

	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute, TLSConfig: settings.Server.TLS}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // Serve returns what matters
	if secure {
		err = server.ServeTLS(listener, "", "")
	} else {
		err = server.Serve(listener)
	}
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// openBrowser shows a page of a site, given by its path or its whole URL. As in Vite, BROWSER may name the program, or be "none".
func openBrowser(site *url.URL, page string, out console) {
	link, err := site.Parse(strings.TrimPrefix(strings.TrimPrefix(page, site.Path), "/"))
	go func() { // a browser may not return until it is closed
		switch program := os.Getenv("BROWSER"); {
		case err != nil || program == "none":
		case program != "":
			err = exec.Command(program, link.String()).Run()
		default:
			err = browser.OpenURL(link.String())
		}
		if err != nil {
			say(out, "The browser did not open: %v\n", err)
		}
	}()
}

// listen takes the port that was asked for or, for -1, the first free one from the config's or the default.
func listen(settings app.Server, port int) (listener net.Listener, err error) {
	host, tries := cmp.Or(settings.Host, defaultHost), 1
	if port < 0 {
		port, tries = cmp.Or(settings.Port, defaultPort), portTries
	}
	if settings.StrictPort {
		tries = 1
	}
	for i := range tries {
		if listener, err = net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port+i))); err == nil {
			break
		}
	}
	return listener, err
}
