package verify

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// restoreTimeout bounds putting the lab back, which may include a boot.
const restoreTimeout = labfile.MaxBoot + 5*time.Minute

// original is the state of whatever the steps have touched. Each is noted before its change
// is asked for, since a request that is interrupted may still take effect.
type original struct {
	links map[string]gns3client.Link
	// powered holds the nodes whose power a step has set, and restarted those among them that it took down.
	powered, restarted map[string]bool
	configs            map[string]string
	// saved holds the nodes that a step has saved with its own lines in place.
	saved map[string]bool
}

func (r *runner) changeLink(ctx context.Context, link gns3client.Link, change labfile.LinkChange) error {
	r.before.links[link.ID] = link
	var update gns3client.LinkUpdate
	if change.State != "" {
		update.Suspend = new(change.State == "down")
	}
	if change.Filters != nil {
		update.Filters = replacing(*change.Filters)
	}
	ctx, cancel := uninterrupted(ctx)
	defer cancel()
	r.pauseCaptures(ctx, func(captured gns3client.Link) bool { return captured.ID == link.ID })
	defer r.resumeCaptures(ctx)
	changed, err := r.Client.Links.Update(ctx, r.Graph.ProjectID, link.ID, update)
	if err == nil {
		r.current[link.ID] = changed
	}
	return err
}

// uninterrupted lets a request finish, so that it cannot reach the server after the one that undoes it.
func uninterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
}

// replacing returns filters that clear a link's own even if they are empty.
func replacing(filters gns3client.Filters) gns3client.Filters {
	whole := gns3client.Filters{}
	maps.Copy(whole, filters)
	return whole
}

func (r *runner) changeNodes(ctx context.Context, change labfile.NodeChange) outcome {
	action := gns3client.PowerAction(change.Action)
	if action != gns3client.Start {
		_ = r.backUp(ctx, change.Nodes) // a node with no backup still gets the file's configuration
	}
	var booting []string
	for _, name := range change.Nodes {
		// What a step has saved is what the node should come back with.
		if (r.halted[name] || action != gns3client.Start) && change.Configure && !r.before.saved[name] {
			booting = append(booting, name)
		}
		r.before.powered[name], r.before.restarted[name] = true, r.before.restarted[name] || action != gns3client.Start
		r.halted[name] = action == gns3client.Stop
	}
	powering, cancel := uninterrupted(ctx)
	defer cancel()
	r.pauseCaptures(powering, func(link gns3client.Link) bool {
		return slices.ContainsFunc(change.Nodes, func(name string) bool {
			return slices.ContainsFunc(link.Nodes, func(end gns3client.LinkEnd) bool { return end.NodeID == r.nodes[name].ID })
		})
	})
	err := r.power(powering, action, change.Nodes)
	if r.resumeCaptures(ctx); err != nil || action == gns3client.Stop {
		return outcome{err: err}
	}
	if err := r.awaitBoot(ctx, change.Nodes); err != nil {
		return outcome{err: err}
	}
	again, err := r.Reconfigure(ctx, booting)
	if len(again) > 0 {
		return outcome{detail: "came back unconfigured and was configured again: " + strings.Join(again, ", "), err: err}
	}
	return outcome{err: err}
}

func (r *runner) power(ctx context.Context, action gns3client.PowerAction, names []string) error {
	if len(names) == 0 {
		return nil
	}
	ids := make([]string, len(names))
	for i, name := range names {
		ids[i] = r.nodes[name].ID
	}
	_, err := gns3client.All(r.Client.Nodes.Power(ctx, r.Graph.ProjectID, action, ids, gns3client.PowerOptions{}))
	return err
}

func (r *runner) awaitBoot(ctx context.Context, names []string) error {
	// A node without a text console has no prompt to wait for.
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return r.Targets[name].Err != nil })
	if len(names) == 0 {
		return nil
	}
	return joined(r.Pool.Wait(ctx, r.targets(names), devicecfg.Batch{Timeout: labfile.MaxBoot}))
}

// backUp notes the configuration of each node that no step has touched yet.
func (r *runner) backUp(ctx context.Context, names []string) error {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, noted := r.before.configs[name]
		return noted
	})
	if len(names) == 0 {
		return nil
	}
	backups, err := r.Pool.Backup(ctx, r.targets(names), devicecfg.BackupOptions{})
	for _, backup := range backups {
		if !backup.Failed() {
			r.before.configs[backup.Device] = backup.Output
		}
	}
	return joined(backups, err)
}

// noteSaves finds the changed nodes on which commands save the configuration.
func (r *runner) noteSaves(ctx context.Context, names []string, commands string) {
	for _, name := range names {
		if _, changed := r.before.configs[name]; !changed {
			continue
		}
		session := r.Pool.Session(r.Targets[name], 0)
		on, err := session.Platform(ctx)
		session.Close()
		for line := range strings.Lines(commands) {
			r.before.saved[name] = r.before.saved[name] || err == nil && on.Save.Saves.Match(strings.Join(strings.Fields(line), " "))
		}
	}
}

func (r *runner) configure(ctx context.Context, change labfile.ConfigChange) outcome {
	if err := r.backUp(ctx, change.Nodes); err != nil {
		return outcome{err: fmt.Errorf("nothing was sent, since it could not have been undone: %w", err)}
	}
	r.noteSaves(ctx, change.Nodes, change.Commands)
	results, err := r.Pool.Push(ctx, r.entries(change.Nodes, change.Commands), devicecfg.PushOptions{})
	if failed := slices.IndexFunc(results, devicecfg.Result.Failed); failed >= 0 {
		return outcome{output: results[failed].Output, err: joined(results, nil)}
	}
	return outcome{err: err}
}

// restore puts the lab back, the quickest things first, and returns what it could not.
func (r *runner) restore(ctx context.Context) (failures []string) {
	ctx, cancel := context.WithTimeout(ctx, restoreTimeout)
	defer cancel()
	note := func(what string, err error) {
		if err != nil {
			failures = append(failures, what+": "+ErrorText(err))
		}
	}
	note("captures", r.stopCaptures(ctx))
	for _, id := range slices.Sorted(maps.Keys(r.before.links)) {
		link := r.before.links[id]
		_, err := r.Client.Links.Update(ctx, r.Graph.ProjectID, id, gns3client.LinkUpdate{Suspend: &link.Suspend, Filters: replacing(link.Filters)})
		note("link "+link.String(), err)
	}

	byStatus := map[gns3client.NodeStatus][]string{}
	for _, name := range slices.Sorted(maps.Keys(r.before.powered)) {
		byStatus[r.nodes[name].Status] = append(byStatus[r.nodes[name].Status], name)
	}
	running := slices.Concat(byStatus[gns3client.Started], byStatus[gns3client.Suspended])
	err := r.power(ctx, gns3client.Start, running)
	if err == nil {
		err = r.awaitBoot(ctx, running)
	}
	if err == nil {
		_, err = r.Reconfigure(ctx, slices.DeleteFunc(running, func(name string) bool { return !r.before.restarted[name] }))
	}
	note("nodes", err)
	note("configuration", r.restoreConfigs(ctx))
	note("nodes", r.power(ctx, gns3client.Stop, byStatus[gns3client.Stopped]))
	note("nodes", r.power(ctx, gns3client.Suspend, byStatus[gns3client.Suspended]))
	return failures
}

// restoreConfigs saves only where a step has, so that the next boot does not bring the step's lines back.
func (r *runner) restoreConfigs(ctx context.Context) (err error) {
	bySaving := map[bool][]string{}
	for _, name := range slices.Sorted(maps.Keys(r.before.configs)) {
		if r.nodes[name].Status != gns3client.Stopped || !r.halted[name] {
			bySaving[r.before.saved[name]] = append(bySaving[r.before.saved[name]], name)
		}
	}
	for save, names := range bySaving {
		options := devicecfg.RestoreOptions{Changes: devicecfg.Changes{Save: save}, Backups: devicecfg.Backups{Configs: r.before.configs}, Force: true}
		err = errors.Join(err, joined(r.Pool.Restore(ctx, r.targets(names), options)))
	}
	return err
}
