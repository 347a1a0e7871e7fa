package main

import (
	"encoding/json"
	"log"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
)

type note struct {
	ID   int    `json:"id"`
	Text string `json:"text"`
}

// A notebook keeps notes in memory. Each of its handlers answers with all of them.
type notebook struct {
	mu     sync.Mutex
	notes  []note
	lastID int
}

func (n *notebook) list(w http.ResponseWriter, _ *http.Request) {
	n.mu.Lock()
	notes := append([]note{}, n.notes...)
	n.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(notes); err != nil {
		log.Print(err)
	}
}

func (n *notebook) add(w http.ResponseWriter, r *http.Request) {
	var sent note
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 4096)).Decode(&sent); err != nil || strings.TrimSpace(sent.Text) == "" {
		http.Error(w, "a note needs a text, of at most 4 kB", http.StatusBadRequest)
		return
	}
	n.mu.Lock()
	n.lastID++
	n.notes = append(n.notes, note{n.lastID, sent.Text})
	n.mu.Unlock()
	n.list(w, r)
}

func (n *notebook) remove(w http.ResponseWriter, r *http.Request) {
	n.mu.Lock()
	n.notes = slices.DeleteFunc(n.notes, func(old note) bool { return strconv.Itoa(old.ID) == r.PathValue("id") })
	n.mu.Unlock()
	n.list(w, r)
}
