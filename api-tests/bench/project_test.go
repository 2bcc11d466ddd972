package bench_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

// gns3 reaches a sandbox with bare requests: for plain loops, and to prepare and check the others' work.
type gns3 struct {
	*sandbox.Server
	api *sandbox.API
}

type object = sandbox.Object

type node struct {
	ID      string `json:"node_id"`
	Name    string `json:"name"`
	Status  string `json:"status"`
	Console int    `json:"console"`
}

func (n node) address() string { return fmt.Sprint("127.0.0.1:", n.Console) }

func server(b *testing.B, options sandbox.Options) gns3 {
	b.Helper()
	s := harness.Server(b, options)
	api, err := s.API(b.Context())
	check(b, err)
	return gns3{s, api}
}

// client starts gns3kit and has it log in, as it has by a user's second call.
func (g gns3) client(b *testing.B) *harness.Client {
	b.Helper()
	client := harness.MCP(b, g.Env())
	succeed(b, client, "project_list", nil)
	return client
}

func (g gns3) do(b *testing.B, method, path string, body, result any) {
	b.Helper()
	check(b, g.api.Do(context.Background(), method, path, body, result))
}

// id finds a project or a template by name.
func (g gns3) id(b *testing.B, kind, name string) string {
	b.Helper()
	var items []object
	g.do(b, http.MethodGet, "/"+kind+"s", nil, &items)
	for _, item := range items {
		if item["name"] == name {
			return fmt.Sprint(item[kind+"_id"])
		}
	}
	b.Fatalf("no %s is named %q", kind, name)
	return ""
}

type project struct {
	gns3
	name, path string
}

var projectCount atomic.Int32

func newProjectName() string { return fmt.Sprint("bench", projectCount.Add(1)) }

func (g gns3) createProject(b *testing.B) project {
	b.Helper()
	name := newProjectName()
	g.do(b, http.MethodPost, "/projects", object{"name": name, "auto_close": false}, nil)
	return g.adopt(b, name)
}

// adopt returns a project that someone made, and deletes it when the run ends.
func (g gns3) adopt(b *testing.B, name string) project {
	b.Helper()
	p := project{g, name, "/projects/" + g.id(b, "project", name)}
	b.Cleanup(func() { g.do(b, http.MethodDelete, p.path, nil, nil) })
	return p
}

func (p project) add(b *testing.B, template string, n int) []node {
	b.Helper()
	path := p.path + "/templates/" + p.id(b, "template", template)
	return listOf(n, func(int) (created node) {
		p.do(b, http.MethodPost, path, object{"x": 0, "y": 0, "compute_id": "local"}, &created)
		return created
	})
}

// webSocket is the address of a node's console on GNS3 3.
func (p project) webSocket(n node) string {
	return "ws" + strings.TrimPrefix(p.URL, "http") + "/v3" + p.path + "/nodes/" + n.ID + "/console/ws?token=" + p.api.Token()
}

// link returns the new link's id.
func (p project) link(b *testing.B, from, to node) string {
	b.Helper()
	var link object
	p.do(b, http.MethodPost, p.path+"/links", object{"nodes": []object{
		{"node_id": from.ID, "adapter_number": 0, "port_number": 0},
		{"node_id": to.ID, "adapter_number": 0, "port_number": 0},
	}}, &link)
	return fmt.Sprint(link["link_id"])
}

// power sends a request for each node, all at once.
func (p project) power(b *testing.B, action string, nodes []node) {
	b.Helper()
	each(b, len(nodes), func(i int) error {
		return p.api.Do(b.Context(), http.MethodPost, p.path+"/nodes/"+nodes[i].ID+"/"+action, object{}, nil)
	})
}

// require returns the nodes once there are n and the controller reports the
// status for each. It hears of a change a moment after the request returns.
func (p project) require(b *testing.B, n int, status string) []node {
	b.Helper()
	var nodes []node
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); {
		p.do(b, http.MethodGet, p.path+"/nodes", nil, &nodes)
		if len(nodes) == n && !slices.ContainsFunc(nodes, func(n node) bool { return n.Status != status }) {
			return nodes
		}
	}
	b.Fatalf("want %d nodes %s, got %v", n, status, nodes)
	return nil
}

// named is require, with the nodes in the order of their names.
func (p project) named(b *testing.B, n int, status string, name func(i int) string) []node {
	b.Helper()
	byName := map[string]node{}
	for _, found := range p.require(b, n, status) {
		byName[found.Name] = found
	}
	return listOf(n, func(i int) node { return byName[name(i)] })
}
