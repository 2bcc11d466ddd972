package devicecfg

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
	"github.com/gns3kit/gns3kit/devicecfg/internal/stateparse"
	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/templates/nearest"
)

// State reads some kinds of the device's state, or all six. The node is never nil: a kind that the platform lacks,
// or that could not be read, is in its Unread with the reason. The error is why the device could not be asked.
func (s *Session) State(ctx context.Context, kinds ...network.Kind) (*network.Node, error) {
	if len(kinds) == 0 {
		kinds = network.StateKinds()
	}
	if s.target.Builtin != nil {
		return builtinState(*s.target.Builtin, kinds), nil
	}
	var node *network.Node
	_, err := s.report(func(*Result) (err error) {
		node, err = s.readState(ctx, kinds)
		return err
	})
	if node == nil {
		node = &network.Node{Platform: s.target.Platform, Unread: map[network.Kind]string{}, Silent: errors.Is(err, console.ErrSilent)}
		for _, kind := range kinds {
			node.Unread[kind] = err.Error()
		}
	}
	node.Name = s.target.Name
	redact := s.target.redactor()
	for kind, why := range node.Unread {
		node.Unread[kind] = redact(why)
	}
	return node, err
}

func (s *Session) readState(ctx context.Context, kinds []network.Kind) (node *network.Node, err error) {
	conn, err := s.ready(ctx, false)
	if err != nil {
		return nil, err
	}
	reader, err := stateparse.For(conn.Platform)
	if err != nil {
		return nil, err
	}
	redact := s.target.redactor()
	err = s.audited("device_show", reader.Commands(kinds), func() (err error) {
		node, err = reader.Read(kinds, func(command string) (string, error) {
			output, err := conn.Show(ctx, command)
			if console.Rejected(err) {
				err = stateparse.Rejection{Err: err}
			}
			return output, err
		})
		return err
	})
	if node != nil {
		// Parsed text is not redacted whole: a password such as "eth0" or "1" would change what it means.
		for i := range node.Interfaces {
			node.Interfaces[i].Description = redact(node.Interfaces[i].Description)
		}
	}
	return node, err
}

func builtinState(whole network.Node, kinds []network.Kind) *network.Node {
	node := &network.Node{Name: whole.Name, Platform: whole.Platform, Role: whole.Role, Unread: map[network.Kind]string{}}
	for _, kind := range kinds {
		switch {
		case kind == network.KindSettings:
		case !whole.Has(kind):
			node.Unread[kind] = network.NotOnPlatform
		case kind == network.KindFacts:
			node.Facts = whole.Facts
		case kind == network.KindInterfaces:
			node.Interfaces = whole.Interfaces
		case kind == network.KindVLANs:
			node.VLANs = whole.VLANs
		}
	}
	return node
}

// StateOptions adjusts State.
type StateOptions struct {
	Batch
	// Get names the kinds to read: facts, interfaces, routes, arp, neighbors, vlans. The default is all or,
	// with Diff, those in its file.
	Get []string
	// Save is a file to write the state to. Diff is such a file to compare with, and is read first.
	Save, Diff string
}

// StateResult is the state of one device.
type StateResult struct {
	Device string `json:"device_name"`
	Status string `json:"status"`
	Error  string `json:"error,omitempty"`
	// Changes is how the device differs from the Diff file. State is left out then, and when it was saved.
	Changes []network.Change `json:"changes,omitzero"`
	State   *network.Node    `json:"state,omitempty"`
	// File is where the state was saved.
	File string `json:"file,omitempty"`
}

// Failed reports whether something that was asked for could not be read or compared.
func (r StateResult) Failed() bool { return r.Status != Success }

// State reads what devices are doing now. A device fails if a kind could not be read, or if Get names one that
// its platform lacks. Unlike other calls it may return results with an error, which is then that of saving.
func (p *Pool) State(ctx context.Context, targets []Target, options StateOptions) ([]StateResult, error) {
	kinds, err := stateKinds(options.Get)
	if err != nil {
		return nil, err
	}
	var earlier savedState
	if options.Diff != "" {
		if earlier, err = loadState(options.Diff); err != nil {
			return nil, err
		}
		if kinds, err = earlier.kindsToCompare(kinds); err != nil {
			return nil, err
		}
	}
	if err := checkStateFile(options.Save); err != nil {
		return nil, err
	}
	if targets, err = options.distinct(targets); err != nil {
		return nil, err
	}
	nodes := p.ReadState(ctx, targets, kinds, options.Batch)
	results := make([]StateResult, len(nodes))
	for i, node := range nodes {
		results[i] = StateResult{Device: node.Name, Status: Success, Error: unread(node, len(options.Get) > 0), File: options.Save}
		if options.Diff != "" {
			results[i].compare(earlier, node)
		} else if options.Save == "" {
			results[i].State = node
		}
		if results[i].Error != "" {
			results[i].Status = Failed
		}
	}
	if err := context.Cause(ctx); err != nil || options.Save == "" {
		return results, err
	}
	return results, saveState(options.Save, kinds, nodes)
}

// ReadState is Session.State on many devices at once, which must be distinct. It gives a node for each.
func (p *Pool) ReadState(ctx context.Context, targets []Target, kinds []network.Kind, batch Batch) []*network.Node {
	if len(kinds) == 0 {
		kinds = network.StateKinds()
	}
	targets = slices.Clone(targets)
	for i := range targets {
		if targets[i].Builtin != nil {
			targets[i].Err = nil // it says that there is no command line
		}
	}
	nodes := make([]*network.Node, len(targets))
	results := p.each(ctx, targets, batch, func(ctx context.Context, i int, s *Session, _ *Result) (err error) {
		nodes[i], err = s.State(ctx, kinds...)
		return err
	})
	for i, node := range nodes {
		if node == nil {
			nodes[i] = &network.Node{Name: targets[i].Name, Platform: targets[i].Platform, Unread: map[network.Kind]string{}}
			for _, kind := range kinds {
				nodes[i].Unread[kind] = results[i].Error
			}
		}
	}
	return nodes
}

func stateKinds(names []string) (kinds []network.Kind, err error) {
	var known []string
	for _, kind := range network.StateKinds() {
		known = append(known, string(kind))
	}
	for name := range strings.FieldsFuncSeq(strings.ToLower(strings.Join(names, ",")), func(r rune) bool { return r == ',' || r == ' ' }) {
		if name = strings.Replace(name, "neighbour", "neighbor", 1); !slices.Contains(known, name) {
			return nil, fmt.Errorf("%q is not one of %s%s", name, strings.Join(known, ", "), nearest.Hint(name, known))
		}
		if !slices.Contains(kinds, network.Kind(name)) {
			kinds = append(kinds, network.Kind(name))
		}
	}
	return kinds, nil
}

// unread says why a node's state is incomplete, each reason once. Unless the kinds were named,
// one that the platform lacks counts only if it lacks them all.
func unread(node *network.Node, named bool) string {
	var reasons []string
	kinds := map[string][]string{}
	anyRead := slices.ContainsFunc(network.StateKinds(), node.Has)
	for _, kind := range network.StateKinds() {
		why := node.Unread[kind]
		if why == "" || why == network.NotOnPlatform && !named && anyRead {
			continue
		}
		if kinds[why] = append(kinds[why], string(kind)); len(kinds[why]) == 1 {
			reasons = append(reasons, why)
		}
	}
	for i, why := range reasons {
		if anyRead || len(reasons) > 1 || why == network.NotOnPlatform {
			reasons[i] = strings.Join(kinds[why], ", ") + ": " + why
		}
	}
	return strings.Join(reasons, "; ")
}

func (r *StateResult) compare(earlier savedState, node *network.Node) {
	before := (&network.Network{Nodes: earlier.Devices}).Node(node.Name)
	if before == nil {
		r.Error = "the saved state has no such device"
		return
	}
	r.Changes = append([]network.Change{}, network.Diff(before, node)...)
	if at := slices.IndexFunc(r.Changes, func(change network.Change) bool { return change.Unknown }); at >= 0 && r.Error == "" {
		r.Error = fmt.Sprintf("the saved state lacks the %s of this device", r.Changes[at].Kind)
	}
}
