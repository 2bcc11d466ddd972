package gns3client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

const defaultComputePort = 3080

// ComputeSpec says where another gns3-server listens, and its compute login.
type ComputeSpec struct {
	Name     string `json:"name"`
	Host     string `json:"host"`
	Port     int    `json:"port,omitempty"`     // zero is 3080
	Protocol string `json:"protocol,omitempty"` // empty is http
	User     string `json:"user,omitempty"`
	Password string `json:"password,omitempty"`
}

// Create adds a compute. If the controller cannot connect to it, it is removed again.
func (s *ComputeService) Create(ctx context.Context, spec ComputeSpec) (Compute, error) {
	spec.Port, spec.Protocol = cmp.Or(spec.Port, defaultComputePort), cmp.Or(spec.Protocol, "http")
	if spec.Name == "" || spec.Host == "" || strings.ContainsAny(spec.Host, "/@?# ") || spec.Port < 1 || spec.Port > 65535 || spec.Protocol != "http" && spec.Protocol != "https" {
		return Compute{}, errors.New("a compute needs a name, a host's name or address alone, a port up to 65535, and http or https")
	}
	computes, err := s.List(ctx)
	if err != nil {
		return Compute{}, err
	}
	for _, other := range computes {
		if strings.EqualFold(other.Name, spec.Name) || other.ID == spec.Name || other.Host == spec.Host && other.Port == spec.Port {
			return Compute{}, failf(ErrExists, "compute %q already has that name or address", cmp.Or(other.Name, other.ID))
		}
	}
	id := uuid.NewString() // 2.2 keeps a compute that it has refused, and does not say under which id
	connected, err := s.register(ctx, id, spec)
	if err == nil {
		return connected, nil
	}
	cause := err.Error() // as text, since a refused login here is not the user's own
	if spec.Password != "" {
		cause = strings.ReplaceAll(cause, spec.Password, "[hidden]")
	}
	if err := s.c.remove(context.WithoutCancel(ctx), route("computes", id)); err != nil && !errors.Is(err, ErrNotFound) {
		return Compute{}, fmt.Errorf("compute %q does not work (%s), and may still be listed: %w", spec.Name, cause, err)
	}
	return Compute{}, fmt.Errorf("compute %q was not added: %s; check its address, its compute login, and that it runs the controller's version", spec.Name, cause)
}

func (s *ComputeService) register(ctx context.Context, id string, spec ComputeSpec) (Compute, error) {
	err := s.c.act(ctx, "/computes", struct {
		ID string `json:"compute_id"`
		ComputeSpec
	}{id, spec})
	if hasRoute, _ := s.c.has(ctx, computeConnect); hasRoute && err == nil {
		err = s.c.act(ctx, route("computes", id, "connect"), nil)
	}
	if err != nil {
		return Compute{}, err
	}
	deadline := time.Now().Add(s.c.statusTimeout)
	for pause := 20 * time.Millisecond; ; pause *= 2 {
		compute, err := s.Get(ctx, id)
		if err != nil || compute.Connected {
			return compute, err
		}
		if compute.LastError != "" || time.Now().After(deadline) {
			return compute, errors.New(cmp.Or(compute.LastError, "the controller cannot connect to it"))
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done(): // the next request reports it
		}
	}
}

// Delete removes a compute that no node is on, and returns what it was. GNS3 closes every project that has used the
// compute since it was opened, so a running one stands in the way too. With force, neither is checked.
func (s *ComputeService) Delete(ctx context.Context, compute string, force bool) (Compute, error) {
	computes, err := s.List(ctx)
	if err != nil {
		return Compute{}, err
	}
	found, err := find(computes, compute, "compute", onServer)
	switch {
	case err != nil:
		return found, err
	case found.ID == LocalCompute || found.ID == "vm":
		return found, failf(ErrUnsupported, "compute %q is part of the controller, and cannot be removed", found.ID)
	case !force:
		if err := s.checkUnused(ctx, found); err != nil {
			return found, err
		}
	}
	return found, s.c.remove(ctx, route("computes", found.ID))
}

func (s *ComputeService) checkUnused(ctx context.Context, compute Compute) error {
	projects, graphs, err := s.c.everyGraph(ctx)
	if err != nil {
		return fmt.Errorf("it is unknown which nodes are on compute %q: %w", compute.Name, err)
	}
	for i, graph := range graphs {
		if at := slices.IndexFunc(graph.Nodes, func(node Node) bool { return node.ComputeID == compute.ID }); at >= 0 {
			return fmt.Errorf("node %q of project %q is on compute %q; delete it first, or use force", graph.Nodes[at].Name, projects[i].Name, compute.Name)
		}
		if len(runningNames(graph.Nodes)) == 0 {
			continue
		}
		if _, err := get[Properties](ctx, s.c, route("computes", compute.ID, "projects", graph.ProjectID)); !hasStatus(err, http.StatusNotFound) {
			return fmt.Errorf("project %q may have used compute %q, and GNS3 would then stop and close it; stop its nodes first, or use force", projects[i].Name, compute.Name)
		}
	}
	return nil
}
