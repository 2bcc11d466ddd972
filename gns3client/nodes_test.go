package gns3client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestNamesAreNeverStaleAndCostOneRequestEach(t *testing.T) {
	f := newFake(t, "3.0.6")
	f.reply("GET /v3/projects", []Project{{ID: projectID, Name: "lab"}})
	f.mux.HandleFunc("GET "+nodesPath, func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, []Node{{ID: fmt.Sprint("id", f.count("GET "+nodesPath)), Name: "r1"}})
	})
	c := f.client(t, anyToken)
	for i, project := range []string{"lab", strings.ToUpper(projectID)} {
		if node, err := c.Nodes.Get(t.Context(), project, "r1"); err != nil || node.ID != fmt.Sprint("id", i+1) {
			t.Errorf("call %d: %q, %v", i, node.ID, err)
		}
	}
	if lookups := f.count("GET /v3/projects"); lookups != 1 {
		t.Errorf("%d project lookups, want 1", lookups)
	}
	_, err := c.Nodes.Get(t.Context(), "lab", "r9")
	if wantError(t, err, `node "r9" is not in project "lab"; did you mean "r1"?`); !errors.Is(err, ErrNotFound) {
		t.Errorf("%v is not ErrNotFound", err)
	}
}

func TestAmbiguousNameIsRefused(t *testing.T) {
	_, err := FindTemplate([]Template{{ID: "a", Name: "IOSv"}, {ID: "b", Name: "IOSv"}}, "IOSv")
	wantError(t, err, "use one of their ids: a, b")
}

func TestPowerWaitsForTheStateAndReportsWhatNeverArrives(t *testing.T) {
	f := newFake(t, "3.0.6")
	f.reply("POST "+nodesPath+"/{node}/stop", nil)
	f.mux.HandleFunc("GET "+nodesPath, func(w http.ResponseWriter, _ *http.Request) {
		late := Started
		if f.count("GET "+nodesPath) > 3 {
			late = Stopped
		}
		answer(w, http.StatusOK, []Node{{ID: "1", Name: "late", Status: late}, {ID: "2", Name: "stuck", Status: Started}})
	})
	c := f.client(t, anyToken)
	if nodes, err := All(c.Nodes.Power(t.Context(), projectID, Stop, []string{"late"}, PowerOptions{})); err != nil || nodes[0].Status != Stopped {
		t.Errorf("got %+v, %v", nodes, err)
	}
	c.statusTimeout = 0
	_, err := All(c.Nodes.Power(t.Context(), projectID, Stop, []string{"stuck"}, PowerOptions{}))
	wantError(t, err, `reported success for the stop of "stuck", but the node is started`)
}

func TestAStopThatDidNotTakeIsSentAgain(t *testing.T) {
	f := newFake(t, "3.0.6")
	var stops atomic.Int32
	f.mux.HandleFunc("POST "+nodesPath+"/{node}/stop", func(http.ResponseWriter, *http.Request) { stops.Add(1) })
	f.mux.HandleFunc("GET "+nodesPath, func(w http.ResponseWriter, _ *http.Request) {
		status := Suspended
		if stops.Load() > 1 {
			status = Stopped
		}
		answer(w, http.StatusOK, []Node{{ID: "1", Name: "r", Status: status}})
	})
	if nodes, err := All(f.client(t, anyToken).Nodes.Power(t.Context(), projectID, Stop, []string{"r"}, PowerOptions{})); err != nil || nodes[0].Status != Stopped {
		t.Errorf("got %+v, %v", nodes, err)
	}
}

func TestAStartThatHungSaysWhatToDo(t *testing.T) {
	f := newFake(t, "3.0.6")
	f.reply("GET "+nodesPath, []Node{{ID: "1", Name: "r", Type: "qemu", Status: Stopped}})
	f.mux.HandleFunc("POST "+nodesPath+"/{node}/start", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusConflict, map[string]string{"message": "Timeout error for POST call to /start after 240s"})
	})
	_, err := All(f.client(t, anyToken).Nodes.Power(t.Context(), projectID, Start, []string{"r"}, PowerOptions{}))
	wantError(t, err, "stop all nodes and start again")
}

func TestBootsAreParallelButBounded(t *testing.T) {
	for _, tc := range []struct {
		version      string
		option, want int
	}{{"3.1.0", 0, 10}, {"3.0.6", 0, 3}, {"3.0.6", 5, 5}} {
		f := newFake(t, tc.version)
		nodes := make([]Node, 3*defaultParallelBoots)
		for i := range nodes {
			nodes[i] = Node{ID: fmt.Sprint(i), Type: "qemu", Status: Started}
		}
		f.reply("GET "+nodesPath, nodes)
		var arrived, running atomic.Int32
		full := make(chan struct{})
		f.mux.HandleFunc("POST "+nodesPath+"/{node}/start", func(http.ResponseWriter, *http.Request) {
			defer running.Add(-1)
			if now := running.Add(1); int(now) > tc.want {
				t.Errorf("%d boots at once, want at most %d", now, tc.want)
			}
			if int(arrived.Add(1)) == tc.want {
				close(full)
			}
			<-full
		})
		reports := 0
		ctx := WithProgress(t.Context(), func(done, _ int) { reports = done })
		if _, err := All(f.client(t, anyToken).Nodes.PowerAll(ctx, projectID, Start, PowerOptions{Parallel: tc.option})); err != nil || reports != len(nodes) {
			t.Errorf("%d progress reports, %v", reports, err)
		}
	}
}

func TestTheStopRepairKeepsTheLimitOnLaunches(t *testing.T) {
	f := newFake(t, "3.0.6")
	nodes := make([]Node, 4*racyParallelBoots)
	for i := range nodes {
		nodes[i] = Node{ID: fmt.Sprint(i), Type: "qemu", Status: Stopped}
	}
	f.reply("GET "+nodesPath, nodes)
	var repaired sync.Map
	var running, broken atomic.Int32
	allBroken := make(chan struct{})
	f.mux.HandleFunc("POST "+nodesPath+"/{node}/stop", func(w http.ResponseWriter, r *http.Request) {
		if _, done := repaired.Load(r.PathValue("node")); !done {
			if int(broken.Add(1)) == len(nodes) {
				close(allBroken)
			}
			<-allBroken
			refuse(w, http.StatusInternalServerError, "broken")
		}
	})
	f.mux.HandleFunc("POST "+nodesPath+"/{node}/start", func(_ http.ResponseWriter, r *http.Request) {
		defer running.Add(-1)
		if now := running.Add(1); now > racyParallelBoots {
			t.Errorf("%d launches at once", now)
		}
		time.Sleep(20 * time.Millisecond) // a launch takes time
		repaired.Store(r.PathValue("node"), true)
	})
	if _, err := All(f.client(t, anyToken).Nodes.PowerAll(t.Context(), projectID, Stop, PowerOptions{})); err != nil {
		t.Error(err)
	}
}

func TestCancelledCreationLeavesNoNodeUnderADefaultName(t *testing.T) {
	f := newFake(t, "3.0.6")
	ctx, cancel := context.WithCancel(t.Context())
	f.reply("GET "+nodesPath, []Node{})
	f.reply("GET /v3/templates", []Properties{{"template_id": "t", "name": "VPCS"}})
	f.reply("PUT "+nodesPath+"/n", Node{ID: "n", Name: "first"})
	f.mux.HandleFunc("POST /v3/projects/{project}/templates/t", func(w http.ResponseWriter, _ *http.Request) {
		cancel()
		answer(w, http.StatusCreated, Node{ID: "n", ProjectID: projectID, Name: "PC1"})
	})
	results, err := f.client(t, anyToken).Nodes.Create(ctx, projectID, NodeSpec{Template: "VPCS", Name: "first"}, NodeSpec{Template: "VPCS", Name: "second"})
	if err != nil || results[0].Err != nil || results[0].Value.Name != "first" || !errors.Is(results[1].Err, context.Canceled) {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestBatchLimit(t *testing.T) {
	_, err := newFake(t, "3.0.6").client(t, anyToken).Nodes.Create(t.Context(), projectID, make([]NodeSpec, MaxBatch+1)...)
	wantError(t, err, "split the batch")
}

func TestDirectAddress(t *testing.T) {
	for _, tc := range []struct{ controller, override, reported, want string }{
		{"lab.example", "", "0.0.0.0", "lab.example:5000"},
		{"[2001:db8::1]", "", "::", "[2001:db8::1]:5000"},
		{"lab.example", "", "127.0.0.1", "lab.example:5000"},
		{"localhost", "", "127.0.0.2", "127.0.0.2:5000"},
		{"lab.example", "", "[2001:db8::2]", "[2001:db8::2]:5000"},
		{"lab.example", "jump.example", "192.0.2.7", "jump.example:5000"},
	} {
		c := mustNew(t, Config{URL: tc.controller + ":3080", ConsoleHost: tc.override})
		if got := c.Nodes.DirectAddress(Node{Console: 5000, ConsoleHost: tc.reported}); got != tc.want {
			t.Errorf("%+v: got %s", tc, got)
		}
	}
}

func TestConsoleOf(t *testing.T) {
	f := newFake(t, "3.1.0a7")
	node := Node{ID: "n", ProjectID: "p", Name: "r1", Status: Started, Console: 5000, ConsoleType: "telnet"}
	for token, want := range map[string]string{
		"a.b+c":       "ws" + strings.TrimPrefix(f.URL, "http") + "/v3/projects/p/nodes/n/console/ws?token=a.b%2Bc",
		"gns3_id_key": "",
	} {
		got, err := f.client(t, Config{Token: token}).Nodes.ConsoleOf(t.Context(), node)
		if diff := cmp.Diff([]string{want, "127.0.0.1:5000"}, []string{got.WebSocketURL, got.TelnetAddress}); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", token, err, diff)
		}
	}
	node.ConsoleType = "vnc"
	_, err := f.client(t, anyToken).Nodes.ConsoleOf(t.Context(), node)
	wantError(t, err, "not a text console")
}

func TestPruneDeletesNothingUnlessItSeesEveryProject(t *testing.T) {
	for words, admin := range map[string]bool{"may not see every project": false, "nothing was deleted": true} {
		f := newFake(t, "3.0.6")
		f.reply("GET /v3/access/users/me", user{Username: "ann", IsSuperadmin: admin})
		f.reply("GET /v3/images", []Image{{Filename: "a.qcow2", Path: "/a.qcow2"}})
		f.reply("GET /v3/templates", []Template{})
		f.reply("GET /v3/projects", []Project{{ID: projectID}}) // whose nodes cannot be listed
		_, err := f.client(t, anyToken).Images.Prune(t.Context())
		if wantError(t, err, words); f.count("DELETE /v3/images/a.qcow2") > 0 {
			t.Error("the image was deleted")
		}
	}
}
