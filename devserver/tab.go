package devserver

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

const (
	longestReport = 64 << 20 // bytes
	mostUnsent    = 256      // messages; a tab that falls further behind is dropped, and reloads
)

// A tab is a connected page.
type tab struct {
	outbox chan []byte
	drop   func()

	bundle  *bundle // nil if the page got errors in its place
	entries []string

	ran      map[string]*instance // the modules that it holds
	retired  map[string]bool      // modules whose copy in the bundle is no longer the one in use
	forced   map[string]bool      // modules that hold such a copy
	unsure   bool                 // a chunk has not run to its end
	gone     bool                 // it has been told to reload
	problems []problem            // what its overlay shows

	// What the entries reach in one graph.
	graph   *graph
	reached map[string]bool
	order   sheetOrder
}

// An instance is a module as a page has run it.
type instance struct {
	version
	ID          string   `json:"id"`
	AcceptsSelf bool     `json:"acceptsSelf"`
	Accepts     []string `json:"accepts"` // specifiers

	invalidated int // one more than the revision in which it last refused an update
}

// A report is a message from a page. client/protocol.d.ts describes both directions.
type report struct {
	Bundle      string      `json:"bundle"`
	Entries     []string    `json:"entries"`
	Ran         []*instance `json:"ran"`
	Invalidated []string    `json:"invalidated"`
	Unsure      bool        `json:"unsure"`
}

// An update is a message to a page.
type update struct {
	Reload   bool              `json:"reload,omitempty"`
	Problems []problem         `json:"problems,omitzero"`
	Order    *sheetOrder       `json:"order,omitempty"`
	Chunks   map[string]string `json:"chunks,omitempty"`
	Prune    []string          `json:"prune,omitempty"`
	Steps    []step            `json:"steps,omitempty"`
	Notify   []notice          `json:"notify,omitempty"`
}

// A step runs one patch.
type step struct {
	ID   string `json:"id"`
	Code string `json:"code"`
	Swap bool   `json:"swap"` // its shape is the same
}

// A notice calls a module's handler for an import that it accepts.
type notice struct {
	ID        string `json:"id"`
	Specifier string `json:"specifier"`
	Import    string `json:"import"`
}

func (s *Server) serveTab(w http.ResponseWriter, r *http.Request) {
	// checkRequest has judged the origin.
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(longestReport)
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	t := &tab{
		outbox: make(chan []byte, mostUnsent), drop: cancel,
		ran: map[string]*instance{}, retired: map[string]bool{}, forced: map[string]bool{},
	}
	s.work.Go(func() { t.write(ctx, conn) })
	for {
		var r report
		if wsjson.Read(ctx, conn, &r) != nil {
			break
		}
		s.receive(t, &r)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.tabs, t)
	s.dropBundles()
}

func (t *tab) write(ctx context.Context, conn *websocket.Conn) {
	defer t.drop()
	for {
		select {
		case <-ctx.Done():
			return
		case message := <-t.outbox:
			if conn.Write(ctx, websocket.MessageText, message) != nil {
				return
			}
		}
	}
}

func (t *tab) send(u *update) {
	message, _ := json.Marshal(u) // plain data always can be
	select {
	case t.outbox <- message:
	default:
		t.drop()
	}
}

func (s *Server) receive(t *tab, r *report) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.tabs[t] {
		s.tabs[t] = true
		if found, ok := s.bundles.Load(r.Bundle); ok {
			t.bundle = found.(*bundle)
		}
	}
	if !slices.Equal(t.entries, r.Entries) {
		t.entries, t.graph = r.Entries, nil
	}
	t.unsure = r.Unsure
	for _, in := range r.Ran {
		if in != nil {
			t.note(in, s.graph)
		}
	}
	s.updateTab(t, r.Invalidated)
}

// note records that the page has run a module, or has changed its mind on what the module accepts.
func (t *tab) note(in *instance, g *graph) {
	// The version of a known module stays: a newer patch may be on its way.
	if known := t.ran[in.ID]; known != nil {
		known.AcceptsSelf, known.Accepts = in.AcceptsSelf, in.Accepts
		return
	}
	t.ran[in.ID] = in
	if g != nil && g.modules[in.ID] != nil {
		if slices.ContainsFunc(g.modules[in.ID].imports, func(e edge) bool { return t.retired[e.id] }) {
			t.forced[in.ID] = true
		}
	}
}

func (s *Server) updateTabs() {
	for t := range s.tabs {
		s.updateTab(t, nil)
	}
}

// updateTab sends a tab all that it lacks, if anything. While there are errors it keeps what it has.
func (s *Server) updateTab(t *tab, invalidated []string) {
	if t.gone || s.ctx.Err() != nil {
		return
	}
	var u update
	if problems := problemsOf(s.errors); !slices.Equal(problems, t.problems) {
		t.problems, u.Problems = problems, problems
	}
	if len(s.errors) == 0 && s.graph != nil {
		if reason := s.patchTab(t, invalidated, &u); reason != "" {
			t.gone = true
			t.send(&update{Reload: true})
			s.log.line("reload: %s", reason)
			return
		}
	}
	if u.Problems != nil || u.Order != nil || u.Prune != nil || u.Steps != nil || u.Notify != nil {
		t.send(&u)
	}
	if len(u.Steps) == 1 {
		s.log.line("updated %s", u.Steps[0].ID)
	} else if len(u.Steps) > 1 {
		s.log.line("updated %s and %d more", u.Steps[0].ID, len(u.Steps)-1)
	}
}
