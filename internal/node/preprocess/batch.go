package preprocess

import (
	"path/filepath"
	"sync"

	"github.com/esvue/esvue/internal/project/fscache"
)

// Many sheets begin alike, with imports that take a tool far longer than the rest. Those that wait at the same time go to
// the tool together, as one beginning and several bodies. Whoever comes first leads: its job does the asking.
type batch struct {
	bodies []string
	done   chan struct{}

	leader  *job
	results []string // nil if the tool failed, or the bodies cannot be told apart
}

// A compileBatch returns the CSS for each body.
type compileBatch func(leader *job, bodies []string) []string

// batches holds, for each beginning, the batch that is being gathered while the one before it runs.
type batches struct {
	mu        sync.Mutex
	gathering map[string]*batch
	running   fscache.Memo[string, *sync.Mutex]
}

// together compiles a job's body with the others that have the same key, and reports whether it could. If not, the job must
// compile its source alone, which is also how an error gets its place.
func (j *job) together(key, body string, compile compileBatch) bool {
	b, place := j.join(key, body, compile)
	if dir := filepath.Dir(j.source.Path); b.leader.rebased && filepath.Dir(b.leader.source.Path) != dir {
		b, place = j.join(key+dir, body, compile) // the URLs in it start from another folder
	}
	if len(b.results) != len(b.bodies) {
		return false
	}
	j.code, j.unrepeatable = b.results[place], b.leader.unrepeatable
	j.facts = append(j.facts, b.leader.facts...)
	j.watch(b.leader.result.Files...)
	return true
}

// join adds a body to a batch, and waits until that has run.
func (j *job) join(key, body string, compile compileBatch) (b *batch, place int) {
	all := &j.runner.batches
	all.mu.Lock()
	if b = all.gathering[key]; b == nil {
		b = &batch{done: make(chan struct{}), leader: j.runner.newJob(j.source)}
		all.gathering[key] = b
	}
	place, b.bodies = len(b.bodies), append(b.bodies, body)
	all.mu.Unlock()
	if place == 0 {
		all.run(key, b, compile)
	}
	<-b.done
	return b, place
}

func (all *batches) run(key string, b *batch, compile compileBatch) {
	defer close(b.done)
	turn := all.running.Get(key, func() *sync.Mutex { return new(sync.Mutex) })
	turn.Lock()
	defer turn.Unlock()
	all.mu.Lock()
	delete(all.gathering, key)
	all.mu.Unlock()
	b.results = compile(b.leader, b.bodies)
}
