package diagnose

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

// Ping is a real ping that would test what the tables say. The caller sends it and fills in the result.
type Ping struct {
	From string
	// Source is valid if the node must not choose it.
	Source, To netip.Addr
	// Expected is set if it should be answered, and so is worth repeating.
	Expected bool

	Answered bool
	Err      error

	// against is the cause that says that it will be lost.
	against *cause
	to      *device
}

// Ping returns the ping of the question, or nil if none can be sent.
func (q *Question) Ping() *Ping {
	if !q.to.address.IsValid() || !q.from.read {
		q.path.Ping = "not sent"
		return nil
	}
	ping := &Ping{From: q.from.Name, To: q.to.address, Expected: q.path.Predicted != network.Dropped}
	// Not every platform takes a source, so none is given where the node would choose the same.
	if chosen := (&Question{from: q.from, to: q.to}).sender(); q.source != chosen.address {
		ping.Source = q.source
	}
	return ping
}

// Path returns the path with the result of its ping, which may be nil.
func (a *Analysis) Path(q *Question, ping *Ping) network.Path {
	path := q.path
	switch {
	case ping == nil:
		return path
	case ping.Err != nil:
		path.Ping = fmt.Sprintf("not sent: %.200s", ping.Err)
		a.skip(q.from, "it could not ping: %s", ping.Err)
		return path
	case ping.Answered:
		path.Ping, path.Agrees = "answered", path.Predicted != network.Dropped
	default:
		path.Ping, path.Agrees = "lost", path.Predicted != network.Delivered
	}
	switch {
	case ping.Answered && !path.Agrees:
		path.Note = "the ping was answered though the tables say otherwise: they have changed since, or something that is not modelled carries it, such as MPLS, NAT or policy routing"
		for _, c := range q.only {
			c.hidden = true
		}
	case !ping.Answered && (!path.Agrees || !slices.ContainsFunc(a.causes, func(c *cause) bool { return c.asked })):
		if !path.Agrees {
			path.Note = "the ping was lost though the tables say otherwise: they have changed since, or a filter that was not read drops it"
		}
		if q.to.port != nil {
			ping.to = q.to.port.device
		}
		a.lost(ping, path.Predicted)
	}
	return path
}

func (a *Analysis) lost(ping *Ping, predicted network.Outcome) {
	f := fault{
		kind: "ping_failed", where: atNodes(a.byName[ping.From]), message: fmt.Sprintf("%s gets no reply from %s, though the forwarding tables lead there and back", ping.From, ping.To),
		evidence: []string{"look for a firewall on either, or capture on the links between them"},
	}
	if predicted != network.Delivered {
		f.message, f.evidence = fmt.Sprintf("%s gets no reply from %s, and the path goes where it cannot be followed", ping.From, ping.To), nil
	}
	if ping.to != nil {
		f.where = append(f.where, place{device: ping.to})
	}
	a.report(f)
}

// Pings returns a ping from each host to another that the tables say it reaches, so that what they do not show is
// noticed, and one for each cause that was found only by tracing, so that what they show wrongly raises no alarm.
func (a *Analysis) Pings() (pings []*Ping) {
	for _, c := range a.causes {
		if c.witness != nil {
			pings = append(pings, c.witness)
		}
	}
	for _, family := range families {
		hosts := a.hosts(family)
		for i, from := range hosts {
			start := (i + max(len(hosts)/2, 1)) % len(hosts)
			to := first(slices.Concat(hosts[start:], hosts[:start]), func(to destination) bool {
				return shouldReach(from, to) && a.walkTo(from.address, to.address).visit(from.port.device, nil).outcome() == network.Delivered &&
					a.walkTo(to.address, from.address).visit(to.port.device, nil).outcome() == network.Delivered
			})
			if to.port != nil {
				pings = append(pings, &Ping{From: from.port.device.Name, To: to.address, Expected: true, to: to.port.device})
			}
		}
	}
	return pings
}

// Pinged takes in the results of Pings.
func (a *Analysis) Pinged(pings []*Ping) {
	a.pinged += len(pings)
	for _, ping := range pings {
		switch {
		case ping.Err != nil:
			a.skip(a.byName[ping.From], "it could not ping: %s", ping.Err)
		case ping.Expected && !ping.Answered:
			a.lost(ping, network.Delivered)
		case ping.against != nil && ping.Answered:
			ping.against.hidden = true
			a.skip(ping.against.faults[0].where[0].device, "by the tables %s, yet %s reaches %s", ping.against.faults[0].message, ping.From, ping.To)
		}
	}
}
