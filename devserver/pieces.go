package devserver

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/devserver/internal/graph"
)

const (
	// A piece that another has replaced is kept for loadTime, for the pages that are still fetching it. Of each key at
	// most mostKept are, which bounds the memory during a storm of edits.
	loadTime = 30 * time.Second
	mostKept = 4
)

// A piece is a script, with its source map, that pages fetch by URL: from a folder of the piece's name.
type piece struct {
	*graph.Piece
	name    string
	files   map[string][]byte
	context string // what else than its modules it was made for: the epoch, and what the page had
	served  time.Time
}

// link runs a job, and passes on what else comes of it than the piece.
func (s *Server) link(job graph.Job) *graph.Piece {
	linked := s.project.graph.Link(job)
	s.builds++
	s.warn(append(linked.Warnings, s.project.TakeWarnings()...))
	s.shareGraph()
	return linked
}

// pieceFor returns the piece that runs a job in a page whose modules have a digest. It links only if it must.
func (s *Server) pieceFor(job graph.Job, digest string) (*piece, []api.Message) {
	p, key, context := s.project, keyOf(job.Roots), s.epochName()+digest
	for _, known := range slices.Backward(p.linked[key]) {
		if known.context == context && p.graph.IsCurrent(known.Piece) {
			known.served = time.Now()
			return known, nil
		}
	}
	defer s.wake() // to watch what has been read
	linked := s.link(job)
	if len(linked.Errors) > 0 {
		return nil, linked.Errors
	}
	if job.Has != nil {
		if errors := p.graph.Check(linked.Borrowers()); len(errors) > 0 {
			return nil, errors
		}
	}
	return s.keep(key, context, job, linked), nil
}

func keyOf(modules []*graph.Module) string {
	var key strings.Builder
	for _, m := range modules {
		key.WriteString(m.ID + "\n")
	}
	return key.String()
}

// keep makes a piece available, in place of the earlier ones of its key.
func (s *Server) keep(key, context string, job graph.Job, linked *graph.Piece) *piece {
	made := &piece{Piece: linked, name: s.id + "-" + strconv.Itoa(s.builds), files: linked.Files, context: context, served: time.Now()}
	for name, contents := range linked.Files {
		if strings.HasSuffix(name, ".js") {
			made.files[name] = append(contents, "//# sourceMappingURL="+name+".map\n"...)
		}
	}
	for i, root := range job.Roots {
		if root.PageName() != "" {
			info, _ := json.Marshal(entryStart{made.name, s.epochName(), root.ID, job.Apart, graph.ReachOf(root).Order}) // plain data always can be
			made.files[startName(i)] = fmt.Appendf(nil, "__esvue.start(%s, import.meta.url)\n", info)
		}
	}
	s.pieces.Store(made.name, made)

	s.project.linked[key] = append(s.project.linked[key], made)
	for key, kept := range s.project.linked {
		for len(kept) > mostKept || len(kept) > 1 && time.Since(kept[0].served) > loadTime {
			s.pieces.Delete(kept[0].name)
			kept = slices.Delete(kept, 0, 1)
		}
		s.project.linked[key] = kept
	}
	return made
}

// An entryStart tells the client of an entry, ahead of its script.
type entryStart struct {
	Piece   string           `json:"piece"`
	Epoch   string           `json:"epoch"`
	Entry   string           `json:"entry"`
	Grouped bool             `json:"grouped"` // it shares modules with the other entries of its piece
	Order   graph.SheetOrder `json:"order"`
}

func startName(root int) string { return "start-" + strconv.Itoa(root) + ".js" }

func (s *Server) epochName() string { return s.id + "." + strconv.Itoa(s.epoch) }
