package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/internal/configtree"
	"github.com/gns3kit/gns3kit/devicecfg/lab/internal/verify"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// The reasons to configure a node.
const (
	neverSent = "not configured yet"
	edited    = "the file changed"
	drifted   = "the device lost or changed its configuration"
	// afterRemoval is there because a device may drop more than it was told to, such as what referred to a removed line.
	afterRemoval = "lines were removed"
)

// device brings one running node's configuration in line with the file.
type device struct {
	wanted
	ApplyOptions
	client  *gns3client.Client
	session *devicecfg.Session
	record  *topology.Record
	node    gns3client.Node
	// started is set if the node has just been started.
	started bool
	// forTest leaves no trace in the record or in the saved configuration.
	forTest bool
	changes []topology.Change
}

func (d *device) report(change topology.Change, err error) {
	if change.Name, change.Kind = d.name, cmp.Or(change.Kind, topology.OfNode); err != nil {
		change.Error = verify.ErrorText(err)
	}
	d.changes = append(d.changes, change)
}

func (d *device) converge(ctx context.Context, hasConsole bool) {
	noted := d.record.Node(d.name)
	mustAsk := d.config != "" || len(noted.Lines) > 0
	// A node that someone else started, or an apply that was killed, may be booting too.
	if !d.DryRun && (mustAsk || hasConsole && d.started && d.platform != "") {
		if err := d.awaitPrompt(ctx); err != nil {
			d.report(topology.Change{Action: topology.Configure, Detail: "waiting for a prompt"}, err)
			return
		}
	}
	if !mustAsk {
		return
	}
	change := topology.Change{Action: topology.Configure, Detail: d.reasonFrom(noted)}
	if err := d.update(ctx, noted, &change); change.Detail != "" || err != nil {
		d.report(change, err)
	}
}

// awaitPrompt starts a container again that has ended since an earlier apply. GNS3 goes on calling it started.
func (d *device) awaitPrompt(ctx context.Context) error {
	_, err := d.session.Wait(ctx, labfile.MaxBoot)
	if !errors.Is(err, devicecfg.ErrDied) || d.started || d.node.Type != "docker" {
		return err
	}
	_, err = gns3client.All(d.client.Nodes.Power(ctx, d.node.ProjectID, gns3client.Reload, []string{d.node.ID}, gns3client.PowerOptions{}))
	if d.report(topology.Change{Action: topology.Start, Detail: "its container had ended"}, err); err != nil {
		return err
	}
	d.started = true
	return d.awaitPrompt(ctx)
}

// update puts in change why the node was configured, if it was.
func (d *device) update(ctx context.Context, noted topology.NodeRecord, change *topology.Change) error {
	found, err := d.read(ctx, noted)
	if err != nil {
		return err
	}
	if d.config != "" && (found.lost || len(found.contradictions) > 0) {
		change.Detail = cmp.Or(change.Detail, drifted)
	}
	removing := d.Prune && len(found.dropped) > 0 || d.Revert && len(found.foreign) > 0
	if d.DryRun || change.Detail == "" && !removing {
		if change.Detail != "" {
			before, again := found.running.Resend(found.wanted)
			change.Lines = nonBlankLines(before + "\n" + again)
		}
		d.reportExtras(found, topology.Remove, nil)
		d.reportExtras(found, topology.Keep, nil)
		return d.noteApplied(ctx, found, nil)
	}
	// From here until the end, a kill leaves the node in a state that no digest describes.
	underway := topology.NodeRecord{Lines: linesOf(found.wanted).union(setOf(found.dropped)).pack(), Foreign: setOf(found.foreign).pack()}
	if err := d.note(ctx, underway); err != nil {
		return err
	}
	var expected lineSet
	if change.Detail == drifted {
		expected = unpackLines(noted.Held)
	}
	if removing {
		if d.config != "" {
			change.Detail = cmp.Or(change.Detail, afterRemoval)
		}
		d.remove(ctx, found)
		if found, err = d.read(ctx, underway); err != nil {
			return err
		}
	}
	if err := d.push(ctx, found); err != nil {
		return err
	}
	return d.readBack(ctx, underway, expected)
}

// digest leaves out blank lines, which come and go with a template's blocks for other nodes.
func (w wanted) digest() string { return topology.Digest(strings.Join(nonBlankLines(w.config), "\n")) }

func nonBlankLines(text string) []string {
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
}

func (w wanted) reasonFrom(noted topology.NodeRecord) string {
	switch {
	case w.config == "" || noted.Config == w.digest():
		return ""
	case noted.Config == "":
		return neverSent
	}
	return edited
}

func (d *device) read(ctx context.Context, noted topology.NodeRecord) (drift, error) {
	on, err := d.session.Platform(ctx)
	if err != nil {
		return drift{}, err
	}
	if on.Running.Command == "" || on.Running.ReadOnly {
		if d.DryRun {
			d.report(topology.Change{Action: topology.Keep, Kind: topology.OfLines, Detail: "unknown: " + on.Name + " cannot show its configuration as commands"}, nil)
		}
		found := findDrift(on, "", d.config, noted)
		found.lost = d.started || noted.ConfiguredID != d.node.ID
		return found, nil
	}
	running, err := d.session.Running(ctx)
	if err != nil {
		return drift{}, fmt.Errorf("reading its configuration: %w", err)
	}
	return findDrift(on, running, d.config, noted), nil
}

// remove comes before the push, since a device may refuse a new value while it has the old one.
func (d *device) remove(ctx context.Context, found drift) {
	dropped, foreign := setOf(found.dropped), setOf(found.foreign)
	rest := found.running.Without(func(line *configtree.Node) bool { return d.Prune && dropped.has(line) || d.Revert && foreign.has(line) })
	// The lines are named one by one, and a console stays reachable without any of them.
	result, err := d.session.Restore(ctx, rest.String(), devicecfg.RestoreOptions{Changes: devicecfg.Changes{Save: true}, Force: true})
	if err != nil {
		err = fmt.Errorf("%w\n%s", err, result.Output)
	}
	d.reportExtras(found, topology.Remove, err)
}

func (d *device) push(ctx context.Context, found drift) error {
	if d.config == "" {
		return nil
	}
	before, again := found.running.Resend(found.wanted)
	if before != "" {
		if _, err := d.session.Push(ctx, before, devicecfg.Changes{}); err != nil {
			return fmt.Errorf("making way for the file's lines: %w", err)
		}
	}
	_, err := d.session.Push(ctx, again, devicecfg.Changes{Save: !d.forTest})
	return err
}

// readBack fails if the device took the lines and does not hold them. expected are those that it has been seen to print.
func (d *device) readBack(ctx context.Context, underway topology.NodeRecord, expected lineSet) error {
	found, err := d.read(ctx, underway)
	if err != nil {
		return err
	}
	missing := found.missing(expected)
	d.reportExtras(found, topology.Keep, nil)
	if err := d.noteApplied(ctx, found, missing); err != nil {
		return err
	}
	if len(missing) > 0 {
		found.contradictions = append(found.contradictions, "it lacks "+quoteLines(missing))
	}
	if len(found.contradictions) > 0 {
		return errors.New("it took every line, yet differs from the file: " + strings.Join(found.contradictions[:min(len(found.contradictions), 3)], "; "))
	}
	return nil
}

// noteApplied notes the missing lines as held, so that the next apply misses them again.
func (d *device) noteApplied(ctx context.Context, found drift, missing []*configtree.Node) error {
	return d.note(ctx, topology.NodeRecord{
		ConfiguredID: d.node.ID, Config: d.digest(), Kept: len(found.dropped), Lines: linesOf(found.wanted).union(setOf(found.dropped)).pack(),
		Held: linesOf(found.running).union(setOf(missing)).pack(), Foreign: setOf(found.foreign).pack(),
	})
}

func (d *device) note(ctx context.Context, now topology.NodeRecord) error {
	if d.DryRun || d.forTest {
		return nil
	}
	d.record.Edit(d.name, func(noted *topology.NodeRecord) {
		now.Platform, now.Properties = noted.Platform, noted.Properties
		*noted = now
	})
	return d.record.Save(ctx)
}

// reportExtras reports the lines that the device has beyond the file, if the options give them that fate.
func (d *device) reportExtras(found drift, fate topology.Action, err error) {
	for _, extra := range []struct {
		lines          []*configtree.Node
		goes           bool
		origin, option string
	}{{found.dropped, d.Prune, "no longer in the file", "prune"}, {found.foreign, d.Revert, "added by hand", "revert"}} {
		change := topology.Change{Action: topology.Remove, Kind: topology.OfLines, Detail: quoteLines(extra.lines) + ": " + extra.origin}
		if !extra.goes {
			change.Action, change.Detail = topology.Keep, change.Detail+"; "+extra.option+" removes them"
		}
		if len(extra.lines) > 0 && change.Action == fate {
			d.report(change, err)
		}
	}
}
