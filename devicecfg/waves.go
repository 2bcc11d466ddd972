package devicecfg

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

// rollout is a change to many devices.
type rollout struct {
	*Pool
	Changes
	targets  []Target
	results  []Result
	progress *meter
}

func (p *Pool) rollout(targets []Target, changes Changes, steps func(device int) int) *rollout {
	return &rollout{p, changes, targets, make([]Result, len(targets)), changes.meter(len(targets), steps)}
}

// on does work on the devices from first up to end. Their results go on from what earlier work left.
func (r *rollout) on(ctx context.Context, first, end int, work deviceWork) {
	r.fanOut(ctx, r.targets[:end], first, r.Batch, r.progress, r.results, work)
}

// inWaves calls wave for the canaries and then for each wave, until one has a failure. A look changes nothing,
// and so goes on.
func (r *rollout) inWaves(ctx context.Context, onlyLooks bool, wave func(first, end int)) []Result {
	all := len(r.targets)
	for first, end := 0, 0; first < all; first = end {
		canaries := first == 0 && r.Canary > 0
		switch {
		case onlyLooks, !canaries && r.Wave == 0:
			end = all
		case canaries:
			end = min(r.Canary, all)
		default:
			end = first + min(r.Wave, all-first)
		}
		wave(first, end)
		if failed := slices.IndexFunc(r.results[first:end], Result.Failed); failed >= 0 {
			reason := fmt.Errorf("not started, because %q failed in an earlier wave", r.targets[first+failed].Name)
			if canaries {
				reason = fmt.Errorf("not started, because the canary %q failed", r.targets[failed].Name)
			}
			r.on(ctx, end, all, notStarted(reason))
			break
		}
	}
	return r.results
}

func notStarted(reason error) deviceWork {
	return func(_ context.Context, _ int, _ *Session, result *Result) error {
		result.Applied = new(0)
		return reason
	}
}

const (
	// leastSettle lets a link come up and routes move.
	leastSettle = 5 * time.Second
	// usualDeadInterval is OSPF's, for a device that does not tell its own.
	usualDeadInterval = 40 * time.Second
	// lossesShown is how many lost items an error names.
	lossesShown = 8
)

var verifiedKinds = []network.Kind{network.KindInterfaces, network.KindRoutes, network.KindNeighbors}

// verifier judges each wave by the state of all the devices, since a change on one often shows only on another.
type verifier struct {
	*rollout
	changes []*change
	settle  time.Duration
	before  []*network.Node
}

func (v *verifier) read(ctx context.Context, targets []Target, kinds ...network.Kind) []*network.Node {
	return v.ReadState(ctx, targets, kinds, Batch{Timeout: v.Timeout, Parallel: v.Parallel})
}

func (v *verifier) wave(ctx context.Context, first, end int) {
	if v.before == nil {
		if v.before = v.read(ctx, v.targets, verifiedKinds...); v.settle == 0 {
			v.settle = v.timeToNotice(ctx)
		}
	}
	for _, node := range v.before[first:end] {
		if why := unread(node, false); why != "" {
			v.on(ctx, first, end, notStarted(fmt.Errorf("nothing was sent: the state of %q cannot be read, so the wave cannot be verified: %s", node.Name, why)))
			return
		}
	}
	v.on(ctx, first, end, func(ctx context.Context, device int, s *Session, result *Result) error {
		return v.changes[device].apply(ctx, s, result)
	})
	var verdict error
	if slices.ContainsFunc(v.changes[first:end], func(c *change) bool { return c.sent }) {
		verdict = v.judge(ctx)
	}
	v.on(ctx, first, end, func(ctx context.Context, device int, s *Session, result *Result) error {
		switch {
		case result.Failed():
			return nil
		case verdict != nil:
			return v.changes[device].abandon(ctx, s, result, verdict)
		}
		return v.changes[device].keep(ctx, s, result)
	})
}

// timeToNotice is how long a neighbour that has fallen silent still counts as up.
func (v *verifier) timeToNotice(ctx context.Context) time.Duration {
	isOSPF := func(neighbor network.Neighbor) bool {
		return neighbor.Up && (neighbor.Protocol == network.OSPFv2 || neighbor.Protocol == network.OSPFv3)
	}
	var routers []Target
	var neighbors [][]network.Neighbor
	for i, node := range v.before {
		if slices.ContainsFunc(node.Neighbors, isOSPF) {
			routers, neighbors = append(routers, v.targets[i]), append(neighbors, node.Neighbors)
		}
	}
	longest := leastSettle
	for i, node := range v.read(ctx, routers, network.KindInterfaces, network.KindSettings) {
		for _, neighbor := range slices.DeleteFunc(slices.Clone(neighbors[i]), func(n network.Neighbor) bool { return !isOSPF(n) }) {
			dead := usualDeadInterval
			if port := node.Interface(neighbor.Interface); port != nil && port.OSPF != nil && port.OSPF.Dead > 0 {
				dead = time.Duration(port.OSPF.Dead) * time.Second
			}
			longest = max(longest, dead+2*time.Second)
		}
	}
	return longest
}

// judge returns what is lost once the network has settled. A loss that an early look finds, and that is still there
// at the next, is not waited on if it is an interface. Anything else has until the end to come back.
func (v *verifier) judge(ctx context.Context) error {
	end, portWasLost, retried := time.Now().Add(v.settle), false, false
	for pause := min(v.settle, leastSettle); ; {
		if err := sleep(ctx, pause); err != nil {
			return fmt.Errorf("the wave was not verified: %w", err)
		}
		final := !time.Now().Before(end)
		after := v.read(ctx, v.targets, verifiedKinds...)
		losses, portIsLost := v.losses(after)
		switch {
		case len(losses) == 0 && final:
			v.before = after
			return nil
		case portIsLost && portWasLost, final && retried:
			if more := len(losses) - lossesShown; more > 0 {
				losses = append(losses[:lossesShown], fmt.Sprintf("and %d more", more))
			}
			return errors.New("the wave failed its verification:\n" + strings.Join(losses, "\n"))
		case portIsLost || final:
			pause, retried = min(v.settle, leastSettle), final
		default:
			pause = time.Until(end)
		}
		portWasLost = portIsLost
	}
}

// losses describes what worked before and does not now, or can no longer be read.
func (v *verifier) losses(after []*network.Node) (losses []string, portIsLost bool) {
	for i, before := range v.before {
		for _, change := range network.Diff(before, after[i]) {
			if change.Lost || change.Unknown && before.Has(change.Kind) {
				losses = append(losses, before.Name+": "+change.String())
				portIsLost = portIsLost || change.Kind == network.KindInterfaces
			}
		}
	}
	return losses, portIsLost
}
