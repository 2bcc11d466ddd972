package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// pair is a sender and a destination as a step names them.
type pair struct {
	from labfile.Endpoint
	to   labfile.Destination
}

// probe is one ping to send.
type probe struct {
	pair
	address netip.Addr
	source  string
}

func pairsOf(ping labfile.Ping) (pairs []pair) {
	for _, from := range ping.From {
		for _, to := range ping.To {
			if from.Node != to.Node {
				pairs = append(pairs, pair{from, to})
			}
		}
	}
	return pairs
}

func (r *runner) preparePing(ctx context.Context, ping labfile.Ping) error {
	if len(pairsOf(ping)) == 0 {
		return errors.New("a node would ping only itself, which proves nothing")
	}
	for _, from := range ping.From {
		if err := r.findNodes(from.Node); err != nil {
			return err
		}
	}
	return r.prepareDestinations(ctx, ping.To...)
}

// ping fails for a device that cannot be asked, whichever answer the test expects. onlyTry is set if no other follows.
func (r *runner) ping(ctx context.Context, ping labfile.Ping, onlyTry bool) outcome {
	probes, err := r.probes(ctx, ping, pairsOf(ping))
	if err != nil {
		clear(r.found)
		return outcome{err: err}
	}
	result := r.send(ctx, ping, probes, onlyTry)
	for _, from := range ping.From {
		if why := r.unread[from.Node]; result.err == nil && !ping.Reachable && why != "" && why != network.NotOnPlatform {
			result.err = fmt.Errorf("no reply came, but it is not known whether %s has an address: %s", from.Node, why)
		} else if why == network.NotOnPlatform {
			result.detail = "the addresses of " + from.Node + " cannot be read, and were not checked"
		}
	}
	if result.err != nil {
		clear(r.found)
	} else if len(probes) > 1 && result.detail == "" {
		result.detail = fmt.Sprintf("%d pings", len(probes))
	}
	return result
}

// probes looks the addresses up, and refuses a ping whose result would say nothing of the way between the two.
func (r *runner) probes(ctx context.Context, ping labfile.Ping, pairs []pair) (probes []probe, err error) {
	var names []string
	for _, ends := range pairs {
		if names = append(names, ends.from.Node); ping.Reachable || !r.fileAddresses(ends.to.Endpoint) {
			names = append(names, ends.to.Node)
		}
	}
	if err := r.readInterfaces(ctx, names); err != nil {
		return nil, err
	}
	for _, ends := range pairs {
		addresses, err := r.addressesToPing(ends, network.Family(ping.Family))
		if err != nil {
			return nil, err
		}
		for _, address := range addresses {
			next := probe{pair: ends, address: address}
			if next.source, err = r.sourceOf(next); err != nil {
				return nil, err
			}
			if err := r.checkOwners(next, ping.Reachable); err != nil {
				return nil, err
			}
			next.source = cmp.Or(ping.Source, next.source)
			probes = append(probes, next)
		}
	}
	return probes, nil
}

func (r *runner) addressesToPing(ends pair, family network.Family) ([]netip.Addr, error) {
	addresses, err := r.addressesOfDestination(ends.to)
	if err != nil {
		return nil, err
	}
	own, _ := r.addressesAt(labfile.Endpoint{Node: ends.from.Node})
	if shared := slices.DeleteFunc(slices.Clone(addresses), func(a netip.Addr) bool { return !inFamily(own, a).IsValid() }); family == "" && len(shared) > 0 {
		return shared, nil
	}
	addresses = slices.DeleteFunc(addresses, func(a netip.Addr) bool { return family != "" && network.FamilyOf(a) != family })
	if len(addresses) == 0 {
		return nil, fmt.Errorf("%s has no %s address", ends.to, family)
	}
	return addresses, nil
}

// sourceOf returns the address of the sender's port or, where the file's routing announces only that, its loopback's.
func (r *runner) sourceOf(p probe) (string, error) {
	sender := r.wanted[p.from.Node]
	on, err := platform.Lookup(r.Targets[p.from.Node].Platform)
	takesSource := err != nil || on.Ping.Source != ""
	if p.from.Port == "" {
		loopback := inFamily(addressesOf(sender, func(i network.Interface) bool { return i.Loopback }), p.address)
		if !takesSource || !loopback.IsValid() || p.to.Node == "" || p.to.Port != "" || r.Reaches == nil || !r.Reaches(p.from.Node, p.to.Node) {
			return "", nil
		}
		return loopback.String(), nil
	}
	addresses, err := r.addressesAt(p.from)
	source := inFamily(addresses, p.address)
	if !source.IsValid() {
		return "", cmp.Or(err, fmt.Errorf("%s has no %s address", p.from, network.FamilyOf(p.address)))
	}
	if len(r.nodes[p.from.Node].Ports) == 1 { // it has no other way out
		return "", nil
	}
	return source.String(), nil
}

// checkOwners goes by the nodes whose interfaces could be read.
func (r *runner) checkOwners(p probe, reachable bool) error {
	owner := p.to.Node
	for name, node := range r.wanted {
		if p.to.Node == "" && owner != p.from.Node && node.Owner(p.address) != nil {
			owner = name
		}
	}
	sender, destination := r.found[p.from.Node], r.found[p.to.Node]
	switch {
	case sender != nil && !p.address.IsLinkLocalUnicast() && !p.address.IsLoopback() && !inFamily(addressesOf(sender, nil), p.address).IsValid():
		return fmt.Errorf("%s has no %s address, so its ping proves nothing", p.from.Node, network.FamilyOf(p.address))
	case sender != nil && owner != "" && owner != p.from.Node && sender.Owner(p.address) != nil:
		return fmt.Errorf("%s has %s's address %s itself, so its ping proves nothing", p.from.Node, owner, p.address)
	case reachable && destination != nil && destination.Owner(p.address) == nil:
		return fmt.Errorf("%s does not have its address %s", p.to.Node, p.address)
	}
	return nil
}

// send has all senders ping at once. Each stops at its first failure.
func (r *runner) send(ctx context.Context, ping labfile.Ping, probes []probe, onlyTry bool) outcome {
	bySender := map[string][]int{}
	for i, p := range probes {
		bySender[p.from.Node] = append(bySender[p.from.Node], i)
	}
	wait, counts := r.patience(ping.Reachable, onlyTry)
	results := make([]outcome, len(probes))
	var senders sync.WaitGroup
	for name, own := range bySender {
		senders.Go(func() {
			session := r.Pool.Session(r.Targets[name], devicecfg.DefaultTimeout+time.Duration(slices.Max(counts))*wait)
			defer session.Close()
			for _, i := range own {
				if results[i] = sendOne(ctx, session, ping, probes[i], wait, counts); results[i].err != nil {
					return
				}
			}
		})
	}
	senders.Wait()
	var failures []string
	var first outcome
	for i, result := range results {
		if result.err != nil && failures == nil {
			first = result
		}
		if result.err != nil {
			failures = append(failures, fmt.Sprintf("%s to %s: %v", probes[i].from, probes[i], result.err))
		}
	}
	if len(probes) > 1 && failures != nil {
		first.err = errors.New(excerpt(strings.Join(failures, "\n")))
	}
	return first
}

// String is the destination.
func (p probe) String() string {
	if p.to.Node == "" {
		return p.address.String()
	}
	return fmt.Sprintf("%s (%s)", p.to, p.address)
}

func sendOne(ctx context.Context, session *devicecfg.Session, ping labfile.Ping, p probe, wait time.Duration, counts []int) outcome {
	var result devicecfg.PingResult
	var err error
	for i := 0; i < len(counts) && err == nil && result.Received == 0; i++ {
		result, err = session.PingWith(ctx, p.address.String(),
			devicecfg.PingOptions{Count: counts[i], Wait: wait, Source: p.source, Size: ping.Size, DontFragment: ping.DontFragment})
	}
	tried := outcome{output: result.Output, from: p.from.Node, to: p.address.String()}
	switch {
	case err != nil:
		tried.err = fmt.Errorf("%s could not ping: %w", p.from.Node, err)
	case ping.Reachable && result.Received == 0:
		tried.err = errors.New("no reply")
	case !ping.Reachable && result.Received > 0:
		tried.err = fmt.Errorf("%s replied", p.address)
	}
	return tried
}

// patience returns how long to wait for a reply, and how many pings to send in each round until one comes.
// Silence proves nothing if the links' own filters could explain it.
func (r *runner) patience(reachable, onlyTry bool) (wait time.Duration, counts []int) {
	const lossyRounds, noticeable = 8, 100 * time.Millisecond
	var roundTrip time.Duration
	lossy := false
	for _, link := range r.current {
		filters, _ := link.Filters.Normalize()
		for name, values := range filters {
			for _, value := range values {
				number, _ := strconv.ParseFloat(fmt.Sprint(value), 64)
				switch name {
				case "delay":
					roundTrip += 2 * time.Duration(number) * time.Millisecond
				case "packet_loss", "corrupt":
					lossy = lossy || number > 0 && number < 100
				case "frequency_drop":
					lossy = lossy || number > 1
				}
			}
		}
	}
	switch counts = []int{1, 3}; {
	case reachable && !onlyTry:
		counts = []int{1}
	case lossy:
		counts = slices.Repeat([]int{3}, lossyRounds)
	case !reachable:
		counts = []int{3}
	}
	if roundTrip < noticeable {
		return 0, counts
	}
	// The first round may be spent on ARP, whose patience no option extends.
	return time.Second + roundTrip, slices.Concat(slices.Repeat([]int{1}, int(roundTrip/time.Second)+1), counts)
}

func pingExpectation(ping labfile.Ping) string {
	from, to, _ := strings.Cut(ping.Summary, " to ")
	if ping.Reachable {
		return fmt.Sprintf("%s answers a ping from %s", to, from)
	}
	return fmt.Sprintf("%s does not answer a ping from %s", to, from)
}
