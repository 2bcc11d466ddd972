package topology

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"sync"

	"github.com/gns3kit/gns3kit/gns3client"
)

// Record is what earlier applies noted in a project. It holds digests and addresses, never configuration or secrets.
// If it is lost, every node is configured again and addresses are handed out in file order. It is safe for concurrent use.
type Record struct {
	client    *gns3client.Client
	projectID string

	mu             sync.Mutex
	content        recordContent
	edits, written int
	// writing lets edits that arrive during a write share the next one.
	writing sync.Mutex
}

type recordContent struct {
	Nodes map[string]NodeRecord `json:"nodes"`
	// Unfinished lists the nodes being created. GNS3 3.0 names a new node itself and we rename it,
	// so an apply that is killed in between leaves a node that only its spot identifies.
	Unfinished []namedSpot `json:"unfinished,omitempty"`
	// Spared are the ids of the nodes that were there before, on whatever spot.
	Spared []string `json:"spared,omitempty"`
	// Adopted is the id of a project that no apply made and that one was allowed to take over. A copy has another id.
	Adopted  string            `json:"adopted,omitempty"`
	Assigned map[string]string `json:"assigned,omitempty"`
}

// NodeRecord is what is known of the node with some name.
type NodeRecord struct {
	Platform string `json:"platform,omitempty"`
	// Properties is a digest of the file's properties together with what the server made of them.
	Properties string `json:"properties,omitempty"`
	// ConfiguredID is the id of the node that took the whole configuration with the digest Config.
	ConfiguredID string `json:"configured_id,omitempty"`
	Config       string `json:"config,omitempty"`
	// Running is a digest of the running configuration right after that. Only version 1 wrote it, in place of Held.
	Running string `json:"running,omitempty"`
	// Lines, Held and Foreign are short digests of single lines: those that were sent, which tell later what the
	// file has dropped; those of that running configuration; and those that came neither with the node nor from the file.
	Lines   []byte `json:"lines,omitempty"`
	Held    []byte `json:"held,omitempty"`
	Foreign []byte `json:"foreign,omitempty"`
	// Kept counts the lines that the file had dropped and the node still held.
	Kept int `json:"kept,omitempty"`
}

type spot struct {
	Template string `json:"template"`
	X        int    `json:"x"`
	Y        int    `json:"y"`
}

type namedSpot struct {
	Name string `json:"name"`
	spot
}

func spotOf(node gns3client.Node) spot { return spot{node.TemplateID, node.X, node.Y} }

// Digest returns a short digest of text, as kept in a NodeRecord.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

// readRecord reads a project's record. One that is missing, or was cut short by a kill, is empty.
func readRecord(ctx context.Context, client *gns3client.Client, projectID string) (*Record, error) {
	text, _, err := client.Projects.ReadFile(ctx, projectID, gns3client.NotesFile)
	if err != nil {
		return nil, err
	}
	record := &Record{client: client, projectID: projectID}
	if json.Unmarshal(text, &record.content) != nil {
		record.content = recordContent{}
	}
	return record, nil
}

// Node returns what is noted of a node.
func (r *Record) Node(name string) NodeRecord {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.content.Nodes[name]
}

// Edit changes what is noted of a node, in memory until Save.
func (r *Record) Edit(name string, edit func(*NodeRecord)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	node := r.content.Nodes[name]
	if edit(&node); reflect.DeepEqual(node, r.content.Nodes[name]) {
		return
	}
	if r.content.Nodes == nil {
		r.content.Nodes = map[string]NodeRecord{}
	}
	r.content.Nodes[name] = node
	r.edits++
}

// Assigned returns the addresses and numbers that were handed out, by what they were given to.
func (r *Record) Assigned() map[string]string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.content.Assigned)
}

// Assign replaces what Assigned returns, in memory until Save.
func (r *Record) Assign(assigned map[string]string) {
	if !maps.Equal(assigned, r.Assigned()) {
		r.change(func(content *recordContent) { content.Assigned = maps.Clone(assigned) })
	}
}

func (r *Record) forget(name string) {
	r.change(func(content *recordContent) { delete(content.Nodes, name) })
}

func (r *Record) change(change func(*recordContent)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.content)
	r.edits++
}

// Save writes the record if it has changed.
func (r *Record) Save(ctx context.Context) error {
	r.mu.Lock()
	wanted := r.edits
	r.mu.Unlock()

	r.writing.Lock()
	defer r.writing.Unlock()
	if r.written >= wanted {
		return nil
	}
	r.mu.Lock()
	edits := r.edits
	text, err := json.Marshal(r.content)
	r.mu.Unlock()
	if err == nil {
		err = r.client.Projects.WriteFile(ctx, r.projectID, gns3client.NotesFile, text)
	}
	if err != nil {
		return fmt.Errorf("noting the lab's state in its project: %w", err)
	}
	r.written = edits
	return nil
}
