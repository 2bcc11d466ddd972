package gns3client

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// The computes of GNS3 3.0 report these link changes as done and do not make them:
//
//   - An empty set of filters is ignored, so a link whose filters are cleared, or that is resumed, stays impaired.
//   - A QEMU port never gets its carrier back after a suspension.
//   - A cloud or NAT node stores new filters without applying them.
//
// Its reset, which cures all three, has a fault of its own: see holdLowerPorts.

func (s *LinkService) needRepair(ctx context.Context) (bool, error) {
	server, err := s.c.server.get(ctx, s.c.detect)
	return server.has(linkReset) && !server.has(soundLinks), err
}

// apply sends an update and sees to it that it takes effect.
func (s *LinkService) apply(ctx context.Context, graph Graph, link Link, update LinkUpdate) (Link, error) {
	repair, err := s.needRepair(ctx)
	if err != nil {
		return link, err
	}
	suspended, filters := *cmp.Or(update.Suspend, &link.Suspend), link.Filters
	if update.Filters != nil {
		filters = update.Filters
	}
	filtering, impairable := graph.filteringNode(link)
	hasQEMU := slices.ContainsFunc(link.Nodes, func(end LinkEnd) bool { return graph.nodeByID(end.NodeID).Type == "qemu" })
	rebuild := repair && ((link.Suspend && !suspended && hasQEMU) ||
		(filtering.AlwaysOn() && (suspended != link.Suspend || update.Filters != nil)))
	cleared := repair && impairable && !rebuild && (link.Suspend || len(link.Filters) > 0) && !suspended && len(filters) == 0

	if rebuild || cleared {
		ctx = context.WithoutCancel(ctx) // between the steps, the link is not as the server shows it
	}
	if cleared {
		// The compute keeps this filter, which drops nothing. As text, its zero gets past the controller.
		if _, err := put[Link](ctx, s.c, link.path(), LinkUpdate{Suspend: new(false), Filters: Filters{"frequency_drop": {"0"}}}); err != nil {
			return link, err
		}
		update.Filters = Filters{}
	}
	updated, err := put[Link](ctx, s.c, link.path(), update)
	if updated = graph.describe(updated); err != nil || !rebuild {
		return updated, err
	}
	release, err := s.lock(ctx)
	if err != nil {
		return updated, err
	}
	defer release()
	if updated, err = s.reset(ctx, graph, updated); err != nil {
		return updated, fmt.Errorf("the change is stored but takes effect only after a reset, which failed: %w", err)
	}
	return updated, nil
}

// Reset rebuilds the tunnels of links and keeps their filters. A running capture goes on in a new
// file. GNS3 2.2 has no such route: there a link is deleted and made again, and its id changes.
func (s *LinkService) Reset(ctx context.Context, project string, links ...string) (Results[Link], error) {
	graph, release, err := s.lockedGraph(ctx, project)
	if err != nil {
		return nil, err
	}
	defer release()
	results, err := findEach(links, graph.Link)
	results.run(ctx, 1, func(i int) (err error) {
		results[i].Value, err = s.reset(context.WithoutCancel(ctx), graph, results[i].Value) // stopping half way would lose the link
		results[i].Note = results[i].Value.Note
		return err
	})
	return results, err
}

func (s *LinkService) reset(ctx context.Context, graph Graph, link Link) (Link, error) {
	if !link.Capturing {
		return s.rebuild(ctx, graph, link)
	}
	// The capture would end with the old tunnel while the link still claimed it.
	if err := s.c.Captures.stop(ctx, link); err != nil {
		return link, err
	}
	rebuilt, err := s.rebuild(ctx, graph, link)
	if err != nil {
		return link, err
	}
	stem, _, _ := strings.Cut(strings.TrimSuffix(link.CaptureFileName, ".pcap"), "~")
	next := fmt.Sprintf("%s~%d.pcap", stem, time.Now().UnixMilli())
	capturing, err := s.c.Captures.start(ctx, graph, rebuilt, CaptureOptions{FileName: next})
	if err != nil {
		return rebuilt, fmt.Errorf("the link was rebuilt, but its capture did not start again: %w", err)
	}
	capturing = graph.describe(capturing)
	capturing.Note = strings.TrimPrefix(rebuilt.Note+"; rebuilding the link began a new capture file, and the earlier packets are in "+link.CaptureFileName, "; ")
	return capturing, nil
}

func (s *LinkService) rebuild(ctx context.Context, graph Graph, link Link) (Link, error) {
	inPlace, err := s.c.has(ctx, linkReset)
	if err != nil {
		return link, err
	}
	if !inPlace {
		if err := s.c.remove(ctx, link.path()); err != nil {
			return link, err
		}
		if link, err = s.create(ctx, graph, link); err != nil {
			return link, fmt.Errorf("the link was deleted and is now missing: %w", err)
		}
		link.Note = "the link has a new id, because this server cannot reset one in place"
		return link, nil
	}
	if err := s.holdLowerPorts(ctx, graph, link); err != nil {
		return link, fmt.Errorf("reserving the link's UDP ports: %w", err)
	}
	reset, err := post[Link](ctx, s.c, link.path("reset"), nil)
	if err != nil {
		return link, err
	}
	return graph.describe(reset), nil
}

// holdLowerPorts reserves, until the project closes, the free UDP ports below those in use. A reset in
// GNS3 3.0 releases the link's ports, reserves the lowest free ones and goes on using the old ones.
// Unless those are the same, a later link or node is given them too, and both break.
func (s *LinkService) holdLowerPorts(ctx context.Context, graph Graph, link Link) error {
	if repair, err := s.needRepair(ctx); err != nil || !repair {
		return err
	}
	for _, end := range link.Nodes {
		compute := route("computes", graph.nodeByID(end.NodeID).ComputeID)
		ports, err := get[struct {
			Range [2]int `json:"udp_port_range"`
			Used  []int  `json:"udp_ports"`
		}](ctx, s.c, compute+"/network/ports")
		if err != nil {
			return err
		}
		highest := slices.Max(append(ports.Used, 0))
		for free := highest + 1 - ports.Range[0] - len(ports.Used); free > 0; free-- {
			held, err := post[struct {
				Port int `json:"udp_port"`
			}](ctx, s.c, compute+route("projects", link.ProjectID, "ports", "udp"), struct{}{})
			if err != nil {
				return err
			}
			if held.Port > highest { // the rest belong to other programs
				break
			}
		}
	}
	return nil
}
