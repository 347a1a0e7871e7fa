package main

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/pkg/browser"

	"github.com/esvue/esvue/app"
)

const serverFlagsHelp = `  --port=N                  the port; 0 takes any free one (default: the first free one from the config's, or the usual)
  --strictPort              fail if the config's port is taken, instead of trying the next
  --host[=ADDRESS]          where to listen; alone, it lets other machines in (default: 127.0.0.1)
  --open[=PATH]             open the app in the browser
  --proxy=PATH=URL          pass requests under PATH, WebSockets too, to another server
  --allow-host=NAME         answer requests for this host name too; .NAME includes all names under it
  --cors                    let pages of any site read from the server`

const (
	defaultHost = "127.0.0.1"
	portTries   = 20

	// anyPort stands for a --port that was not given, as 0 is a choice too.
	anyPort = -1

	// noPage stands for --open=false, which overrides the config.
	noPage = "\x00"
)

// serverFlags are those of the commands that listen.
func serverFlags(server *app.Server, port *int) []flag {
	return []flag{
		stringFlag("--host", &server.Host),
		boolFlag("--strictPort", &server.StrictPort),
		listFlag("--allow-host", &server.AllowedHosts),
		{"--open", func(page string) error {
			server.Open = page
			if on, err := strconv.ParseBool(page); on {
				server.Open = "/"
			} else if err == nil {
				server.Open = noPage
			}
			return nil
		}},
		switchFlag("--cors", func(on bool) {
			if on {
				server.CORS.Origin = func(string) string { return "*" }
			}
		}),
		{"--port=", func(value string) error {
			n, err := strconv.ParseUint(value, 10, 16)
			if err != nil {
				return errors.New("it takes a number from 0 to 65535")
			}
			*port = int(n)
			return nil
		}},
		{"--proxy=", func(value string) error {
			path, target, _ := strings.Cut(value, "=")
			if to, err := url.Parse(target); err != nil || to.Host == "" || strings.IndexAny(path, "/^") != 0 {
				return errors.New("write it as --proxy=/api=http://localhost:8080")
			}
			server.Proxy = append(server.Proxy, app.Proxy{Path: path, Target: target, ChangeOrigin: true})
			return nil
		}},
	}
}

// A listener says where a command serves.
type listener struct {
	settings  app.Server
	base      string
	inspector string // its escaped path, if there is one
	port      int    // of the flag
	usualPort int    // where neither that nor the settings name one

	listening func(at *net.TCPAddr, secure bool) // may be nil
}

// serve listens until it is interrupted.
func (l *listener) serve(ctx context.Context, handler http.Handler, out console) error {
	socket, err := l.listen()
	if err != nil {
		return err
	}
	address, secure := *socket.Addr().(*net.TCPAddr), l.settings.TLS != nil
	if l.listening != nil {
		l.listening(new(address), secure)
	}
	note := ""
	if !address.IP.IsLoopback() {
		note = " (other machines can reach it too)"
	}
	if address.IP.IsUnspecified() {
		address.IP = net.ParseIP(defaultHost)
	}
	link := url.URL{Scheme: "http", Host: address.String(), Path: l.base}
	if secure {
		link.Scheme = "https"
	}
	say(out, "Serving at %s%s\n", out.paint(cyan, link.String()), note)
	if l.inspector != "" {
		say(out, "Inspector at %s\n", out.paint(cyan, link.Scheme+"://"+link.Host+l.inspector))
	}
	if page := l.settings.Open; page != "" && page != noPage {
		go openBrowser(&link, page, out) // a browser may not return until it is closed
	}

	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute, TLSConfig: l.settings.TLS}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // Serve returns what matters
	if secure {
		err = server.ServeTLS(socket, "", "")
	} else {
		err = server.Serve(socket)
	}
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// listen takes the port of the flag, or else the first free one from the config's or the usual.
func (l *listener) listen() (socket net.Listener, err error) {
	port, tries := l.port, 1
	if port == anyPort {
		port = cmp.Or(l.settings.Port, l.usualPort)
		if !l.settings.StrictPort {
			tries = portTries
		}
	}
	for i := range tries {
		if socket, err = net.Listen("tcp", net.JoinHostPort(cmp.Or(l.settings.Host, defaultHost), strconv.Itoa(port+i))); err == nil {
			break
		}
	}
	return socket, err
}

// openBrowser shows a page of a site, given by its path or its whole URL. As in Vite, BROWSER may name the program, or be "none".
func openBrowser(site *url.URL, page string, out console) {
	link, err := site.Parse(strings.TrimPrefix(strings.TrimPrefix(page, site.Path), "/"))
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
}
