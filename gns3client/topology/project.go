package topology

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/gns3kit/gns3kit/gns3client"
)

// ErrNotOurs is the refusal to change or delete a project that no apply made.
var ErrNotOurs = errors.New("was not made by lab apply")

// A project that apply makes is marked by its id, whose last bytes are a digest of the rest and of its name.
// So the mark exists from the same instant as the project, and no copy, import or renamed project has it.
const markOffset = 10

func markedID(id uuid.UUID, name string) string {
	sum := sha256.Sum256(append(id[:markOffset:markOffset], "gns3kit lab "+name...))
	copy(id[markOffset:], sum[:])
	return id.String()
}

func madeByApply(project gns3client.Project) bool {
	id, err := uuid.Parse(project.ID)
	return err == nil && markedID(id, project.Name) == project.ID
}

// Destroy deletes the project of that name, and reports whether there was one.
// Unless forced, it fails with ErrNotOurs for a project that no apply made.
func Destroy(ctx context.Context, client *gns3client.Client, name string, force bool) (existed bool, err error) {
	project, err := client.Projects.Get(ctx, name)
	if errors.Is(err, gns3client.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if !force && !madeByApply(project) {
		return true, fmt.Errorf("project %q %w, so it may hold someone's work; to delete it anyway, use --force", project.Name, ErrNotOurs)
	}
	return true, client.Projects.Delete(ctx, project.ID)
}

// Live is a project as the server has it. Project.ID is empty if it does not exist.
type Live struct {
	Project gns3client.Project
	gns3client.Graph
	Record *Record
}

// Read reads a project by name or id, with its nodes in the order of their names. In a closed project, nodes are given as stopped.
func Read(ctx context.Context, client *gns3client.Client, project string) (live Live, err error) {
	if live.Project, err = client.Projects.Get(ctx, project); err != nil {
		return Live{Record: &Record{client: client}}, err
	}
	var group errgroup.Group
	group.Go(func() (err error) { live.Graph, err = client.Projects.Graph(ctx, live.Project.ID); return err })
	group.Go(func() (err error) { live.Record, err = readRecord(ctx, client, live.Project.ID); return err })
	if err := group.Wait(); err != nil {
		return live, err
	}
	slices.SortStableFunc(live.Nodes, func(a, b gns3client.Node) int { return compareNames(a.Name, b.Name) })
	for i, node := range live.Nodes {
		if node.Status == "" {
			live.Nodes[i].Status, live.Nodes[i].Ports = gns3client.Stopped, predictPorts(node)
		}
	}
	return live, nil
}

// compareNames puts r2 before r10.
func compareNames(a, b string) int {
	stem := func(name string) string { return strings.TrimRight(name, "0123456789") }
	return cmp.Or(cmp.Compare(stem(a), stem(b)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

// byID indexes nodes.
func byID(nodes []gns3client.Node) map[string]gns3client.Node {
	index := make(map[string]gns3client.Node, len(nodes))
	for _, node := range nodes {
		index[node.ID] = node
	}
	return index
}

// portName returns a name that finds exactly the port in that slot again: its short one if that will do.
func portName(node gns3client.Node, slot gns3client.Slot) string {
	if port, err := node.PortAt(slot); err == nil {
		for _, name := range []string{port.ShortName, port.Name} {
			if found, err := node.Port(name); err == nil && found.Slot == slot {
				return name
			}
		}
	}
	return slot.String()
}
