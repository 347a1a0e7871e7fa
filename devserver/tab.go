package devserver

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/esvue/esvue/devserver/internal/graph"
)

const (
	socketProtocol = "esvue-hmr"

	longestReport = 64 << 20 // bytes
	mostUnsent    = 4096     // messages; a tab that falls further behind is dropped, and reloads
)

// A tab is a connected page.
type tab struct {
	number int64
	outbox chan []byte
	drop   func()

	state
	ran         map[string]*instance // the modules that it holds
	patches     int                  // how many it has been sent
	invalidated []string             // modules that have refused an update, until that has been passed on
	refusers    []*graph.Module      // those that have refused the update that is under way
	gone        bool                 // it has been told to reload
	problems    []problem            // what its overlay shows

	// What the entries reach at one revision of the graph, and the order of sheets that the page last heard.
	revision int
	reach    graph.Reach
	held     []holding // nil after a change to reach or ran
	order    graph.SheetOrder
}

// An instance is a module as a page has run it.
type instance struct {
	graph.Version
	ID          string   `json:"id"`
	AcceptsSelf bool     `json:"acceptsSelf"`
	Accepts     []string `json:"accepts"` // specifiers
	Exports     []string `json:"exports"` // those that it accepts, if it has called acceptExports
	After       int      `json:"after"`   // the last patch that the page had when it ran

	replacedIn int // the last patch that gave its importers new exports
}

// A state is what a page says of itself in each report.
type state struct {
	Epoch   string   `json:"epoch"`
	ReadAt  int64    `json:"readAt"`  // Server.changes when its page was read
	Patched int      `json:"patched"` // the last patch that it has run
	Entries []string `json:"entries"`
	Failed  []string `json:"failed"` // modules that it could not load
	Threw   string   `json:"threw"`  // a piece that has not run to its end
}

// A report is a message from a page: its state and news, or a custom event. client/protocol.d.ts describes both directions.
type report struct {
	state
	Ran         []*instance `json:"ran"`
	Invalidated []string    `json:"invalidated"`

	Event string          `json:"event"`
	Data  json.RawMessage `json:"data"`
}

// An update is a message to a page.
type update struct {
	Reload   bool              `json:"reload,omitempty"`
	Problems []problem         `json:"problems,omitzero"`
	Order    *graph.SheetOrder `json:"order,omitempty"`
	Prune    []string          `json:"prune,omitempty"`
	Patch    *patch            `json:"patch,omitempty"`
	Links    []string          `json:"links,omitempty"`   // the paths of changed sheets
	Payload  json.RawMessage   `json:"payload,omitempty"` // from a plugin
}

// A patch runs modules again, and those that they have come to import.
type patch struct {
	Number int      `json:"number"`
	Code   string   `json:"code,omitempty"`
	URL    string   `json:"url,omitempty"` // in place of Code
	Steps  []step   `json:"steps"`
	Notify []notice `json:"notify"`
}

// A step is one module that runs again.
type step struct {
	ID   string `json:"id"`
	Swap bool   `json:"swap"` // its shape is the same
}

// A notice calls a module's handler for an import that it accepts.
type notice struct {
	ID        string `json:"id"`
	Specifier string `json:"specifier"`
	Import    string `json:"import"`
}

func (s *Server) serveTab(w http.ResponseWriter, r *http.Request) {
	// The guard has judged the origin.
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true, Subprotocols: []string{socketProtocol}})
	if err != nil {
		return // Accept has answered
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(longestReport)
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	t := &tab{number: s.lastTab.Add(1), outbox: make(chan []byte, mostUnsent), drop: cancel, ran: map[string]*instance{}}
	s.work.Go(func() { t.write(ctx, conn) })
	s.clients.Store(t.number, t)
	s.tellOfPage(t, "vite:client:connect", nil)
	for {
		var r report
		if wsjson.Read(ctx, conn, &r) != nil {
			break
		}
		if r.Event != "" {
			s.tellOfPage(t, r.Event, r.Data)
		} else {
			s.locked(func() { s.receive(t, &r) })
		}
	}
	s.clients.Delete(t.number)
	s.tellOfPage(t, "vite:client:disconnect", nil)
	s.locked(func() { delete(s.tabs, t) })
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

// show puts problems on the tab's overlay, or with none takes that away.
func (t *tab) show(problems []problem) {
	if !slices.Equal(problems, t.problems) {
		t.problems = problems
		t.send(&update{Problems: problems})
	}
}

func (s *Server) receive(t *tab, r *report) {
	s.tabs[t] = true
	if r.Epoch == "" { // none of its entries has run
		r.Epoch = cmp.Or(t.Epoch, s.epochName())
	}
	if !slices.Equal(t.Entries, r.Entries) {
		t.reach = graph.Reach{}
	}
	t.state = r.state
	for _, in := range r.Ran {
		if in == nil {
			continue
		}
		// The version of a known module stays, as the server knows which it has sent.
		if known := t.ran[in.ID]; known != nil {
			known.AcceptsSelf, known.Accepts, known.Exports = in.AcceptsSelf, in.Accepts, in.Exports
			continue
		}
		if s.project != nil && t.hasMissedPatch(s.project.graph.Get(in.ID), in.After) {
			in.Version = graph.Version{}
		}
		t.ran[in.ID], t.held = in, nil
	}
	t.invalidated = append(t.invalidated, r.Invalidated...)
	builds := s.builds
	if s.updateTab(t); s.builds != builds {
		s.watchInputs()
	}
}

// hasMissedPatch reports whether a module has run with an import that a patch, which was on its way, then replaced.
func (t *tab) hasMissedPatch(m *graph.Module, after int) bool {
	return m != nil && after < t.patches && slices.ContainsFunc(m.Imports, func(e *graph.Edge) bool {
		return e.To != nil && t.ran[e.To.ID] != nil && t.ran[e.To.ID].replacedIn > after
	})
}

// hasOldPage reports whether a file that the tab's page was made from has changed since.
func (t *tab) hasOldPage(p *project) bool {
	return slices.ContainsFunc(t.Entries, func(id string) bool {
		entry := p.graph.Get(id)
		return entry != nil && p.changedAt[entry.PageName()] > t.ReadAt
	})
}
