// Package lab takes a lab file from nothing to a configured GNS3 project, tests it, and exports
// projects as lab files. It joins package topology, which builds, to devicecfg, which configures.
package lab

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/gns3node"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology"
)

// Runner works on the labs of one server. It is safe for concurrent use.
type Runner struct {
	Client *gns3client.Client
	Pool   *devicecfg.Pool
	// Login is for devices that ask for one.
	Login devicecfg.Login
	// Progress, if set, is told how far a call has come. Calls do not overlap.
	Progress func(done, total int, message string)
}

// Destroy deletes a lab's project, and reports whether there was one.
// Unless forced, it fails with topology.ErrNotOurs for a project that Apply did not make.
func (r Runner) Destroy(ctx context.Context, name string, force bool) (existed bool, err error) {
	return topology.Destroy(ctx, r.Client, name, force)
}

// inUse holds the labs that this process is applying or testing. A model that tires of waiting calls
// again, and the second call would take the first one's half-made nodes for leftovers.
var inUse sync.Map

func (r Runner) claim(name string) (release func(), err error) {
	key := [2]string{r.Client.URL(), name}
	if _, taken := inUse.LoadOrStore(key, true); taken {
		return nil, fmt.Errorf("lab %q is being applied or tested by an earlier call; wait for that to finish", name)
	}
	return func() { inUse.Delete(key) }, nil
}

// target returns a node as a device. If it has no command line, the target's Err says so.
func (r Runner) target(ctx context.Context, node gns3client.Node, platform string) devicecfg.Target {
	target := gns3node.Target(r.Client, node, platform)
	target.Login = r.Login
	node.Status = gns3client.Started
	if node.AlwaysOn() {
		target.Err = fmt.Errorf("node %q is a built-in %s, which has no command line", node.Name, node.Type)
	} else if _, err := r.Client.Nodes.ConsoleOf(ctx, node); errors.Is(err, gns3client.ErrUnsupported) {
		target.Err = err
	}
	return target
}
