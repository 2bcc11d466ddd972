package labs_test

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/devicecfg/lab"
	"github.com/gns3kit/gns3kit/gns3client"
)

// tap relays TCP to the server and returns the variables that lead through it. It calls sent after passing on
// each piece that a client sends, other than a GET: a request that changes something, or keys for a console.
func tap(t testing.TB, to *sandbox.Server, token string, sent func(piece []byte)) (env []string, drain func()) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	var open sync.WaitGroup
	open.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			open.Go(func() { relay(client, strings.TrimPrefix(to.URL, "http://"), sent) })
		}
	})
	drain = func() { listener.Close(); open.Wait() }
	t.Cleanup(drain)
	return []string{"GNS3_URL=http://" + listener.Addr().String(), "GNS3_TOKEN=" + token}, drain
}

func relay(client net.Conn, address string, sent func([]byte)) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	go io.Copy(client, server) //nolint:errcheck // it ends with the connections
	piece := make([]byte, 1<<16)
	for {
		n, err := client.Read(piece)
		if _, failure := server.Write(piece[:n]); err != nil || failure != nil {
			return
		}
		if !bytes.HasPrefix(piece[:n], []byte("GET ")) {
			sent(piece[:n])
		}
	}
}

func TestAKillAtAnyPointIsResumed(t *testing.T) {
	t.Parallel()
	// A server of its own keeps these links, made by many processes at once, from sharing a tunnel with another test's.
	on := harness.Server(t, sandbox.Options{})
	token, runner := must(on.API(t.Context()))(t).Token(), newRunner(t, on)
	// GNS3 numbers new PCs PC1, PC2, so each is at first given the other's name.
	labText := func(point int32) string {
		return fmt.Sprintf("name: killed-%d\ntopology:\n  defaults: {template: VPCS}\n  nodes: {PC2: {ip: 10.0.0.2/24}, PC1: }\n  links: [[PC1, PC2]]\n"+
			"tests: [show: {node: PC2, command: show ip, contains: 10.0.0.2/24}]", point)
	}
	killAt := func(t *testing.T, point int32) (pieces int32) {
		var count atomic.Int32
		started := make(chan *os.Process, 1)
		env, drain := tap(t, on, token, func([]byte) {
			if count.Add(1) == point {
				_ = (<-started).Kill() // it may have just finished
			}
		})
		cmd := labCommand(t, env, "apply", labText(point))
		must(0, cmd.Start())(t)
		started <- cmd.Process
		if err := cmd.Wait(); point == 0 && err != nil {
			t.Fatal(err)
		}
		drain()
		return count.Load()
	}
	deleteAfter(t, runner, "killed-0")
	points := killAt(t, 0)
	if points < 15 {
		t.Fatalf("a whole apply sent only %d pieces", points)
	}
	var wait sync.WaitGroup
	slots := make(chan bool, 10)
	for point := int32(1); point <= points; point++ {
		slots <- true
		wait.Go(func() {
			defer func() { <-slots }()
			t.Run(fmt.Sprint(point), func(t *testing.T) {
				killAt(t, point)
				file := parse(t, labText(point))
				apply(t, runner, file, lab.ApplyOptions{})
				pass(t, runner, file)
				graph := must(runner.Client.Projects.Graph(t.Context(), file.Name))(t)
				equal(t, [2]int{2, 1}, [2]int{len(graph.Nodes), len(graph.Links)})
				equal(t, "no changes", apply(t, runner, file, lab.ApplyOptions{}))
				must(runner.Destroy(t.Context(), file.Name, false))(t)
			})
		})
	}
	wait.Wait()
}

func TestASignalPutsLinksNodesAndCapturesBack(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) { interruptTests(t, signal) })
	}
}

func interruptTests(t *testing.T, signal os.Signal) {
	t.Parallel()
	runner := newRunner(t, server(t))
	text := strings.Replace(example(t, "labs/two-pcs.yaml"), "two-pcs", "ended by "+signal.String(), 1)
	file := parse(t, text)
	deleteAfter(t, runner, file.Name)
	apply(t, runner, file, lab.ApplyOptions{})

	stopping := make(chan bool, 10)
	env, _ := tap(t, server(t), must(server(t).API(t.Context()))(t).Token(), func(piece []byte) {
		if bytes.Contains(piece, []byte("/stop HTTP")) {
			stopping <- true
		}
	})
	cmd := labCommand(t, env, "test", text+`  - link: {between: [pc1, pc2], state: down, filters: {packet_loss: 100}}
  - node: {name: pc2, action: stop}
  - {ping: {from: pc1, to: pc2}, within: 30m}
  - capture: {between: [pc1, pc2]}
`)
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	must(0, cmd.Start())(t)
	ended := make(chan bool)
	go func() { _ = cmd.Wait(); close(ended) }() // the exit code is checked below
	select {
	case <-stopping:
		must(0, cmd.Process.Signal(signal))(t)
		<-ended
	case <-ended:
	}
	equal(t, 1, cmd.ProcessState.ExitCode())
	contains(t, output.String(), "(interrupted)")
	equal(t, false, must(runner.Client.Projects.Graph(t.Context(), file.Name))(t).Links[0].Capturing)
	equal(t, gns3client.Started, must(runner.Client.Nodes.Get(t.Context(), file.Name, "pc2"))(t).Status)
	equal(t, "no changes", apply(t, runner, file, lab.ApplyOptions{}))
	pass(t, runner, file)
}
