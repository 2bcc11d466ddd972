package verify

import (
	"context"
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
	links     map[string]gns3client.Link
	restarted map[string]bool
	configs   map[string]string
}

func (r *runner) changeLink(ctx context.Context, change labfile.LinkChange) error {
	link := r.links[change.Between]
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
	_, err := r.Client.Links.Update(ctx, r.Graph.ProjectID, link.ID, update)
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
	for _, name := range change.Nodes {
		r.before.restarted[name] = true
	}
	action := gns3client.PowerAction(change.Action)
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
	again, err := r.awaitBoot(ctx, change.Nodes, change.Configure)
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

func (r *runner) awaitBoot(ctx context.Context, names []string, configure bool) (configured []string, err error) {
	// A node without a text console has no prompt to wait for.
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return r.Targets[name].Err != nil })
	if len(names) == 0 {
		return nil, nil
	}
	if err := joined(r.Pool.Wait(ctx, r.targets(names), devicecfg.Batch{Timeout: labfile.MaxBoot})); err != nil || !configure {
		return nil, err
	}
	return r.Reconfigure(ctx, names)
}

func (r *runner) configure(ctx context.Context, change labfile.ConfigChange) outcome {
	unsaved := slices.DeleteFunc(slices.Clone(change.Nodes), func(name string) bool { return r.before.configs[name] != "" })
	if len(unsaved) > 0 {
		backups, err := r.Pool.Backup(ctx, r.targets(unsaved), devicecfg.BackupOptions{})
		if err := joined(backups, err); err != nil {
			return outcome{err: fmt.Errorf("nothing was sent, since it could not have been undone: %w", err)}
		}
		for _, backup := range backups {
			r.before.configs[backup.Device] = backup.Output
		}
	}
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
			failures = append(failures, fmt.Sprintf("%s: %v", what, err))
		}
	}
	note("captures", r.stopCaptures(ctx))
	for _, id := range slices.Sorted(maps.Keys(r.before.links)) {
		link := r.before.links[id]
		_, err := r.Client.Links.Update(ctx, r.Graph.ProjectID, id, gns3client.LinkUpdate{Suspend: &link.Suspend, Filters: replacing(link.Filters)})
		note("link "+link.String(), err)
	}

	byStatus := map[gns3client.NodeStatus][]string{}
	for _, name := range slices.Sorted(maps.Keys(r.before.restarted)) {
		byStatus[r.nodes[name].Status] = append(byStatus[r.nodes[name].Status], name)
	}
	running := slices.Concat(byStatus[gns3client.Started], byStatus[gns3client.Suspended])
	err := r.power(ctx, gns3client.Start, running)
	if err == nil {
		_, err = r.awaitBoot(ctx, running, true)
	}
	note("nodes", err)
	note("configuration", r.restoreConfigs(ctx))
	note("nodes", r.power(ctx, gns3client.Stop, byStatus[gns3client.Stopped]))
	note("nodes", r.power(ctx, gns3client.Suspend, byStatus[gns3client.Suspended]))
	return failures
}

func (r *runner) restoreConfigs(ctx context.Context) error {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(r.before.configs)), func(name string) bool { return r.nodes[name].Status == gns3client.Stopped })
	if len(names) == 0 {
		return nil
	}
	options := devicecfg.RestoreOptions{Backups: devicecfg.Backups{Configs: r.before.configs}}
	return joined(r.Pool.Restore(ctx, r.targets(names), options))
}
