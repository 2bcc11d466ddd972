package diagnose

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/templates/nearest"
)

// subject is what a policy judges: a route to prefix, or else a packet.
type subject struct {
	prefix              netip.Prefix
	source, destination netip.Addr
	protocol, in, out   string
}

type policies []network.Policy

func (all policies) find(ref string) *network.Policy {
	if at := slices.IndexFunc(all, func(policy network.Policy) bool { return policy.Ref() == ref }); at >= 0 {
		return &all[at]
	}
	return nil
}

// truth has a middle value, for what depends on something that the model does not know.
type truth int

const (
	no truth = iota
	maybe
	yes
)

// maxNesting ends policies that name each other.
const maxNesting = 4

// permits also returns the rule that denies, or may, and -1 if it is the lack of one.
func (all policies) permits(policy *network.Policy, s subject, depth int) (_ truth, rule int) {
	mayPermit, mayDeny := false, -1
	verdict := func(permit bool, rule int) (truth, int) {
		switch {
		case permit && mayDeny >= 0:
			return maybe, mayDeny
		case permit:
			return yes, -1
		case mayPermit:
			return maybe, rule
		}
		return no, rule
	}
	for i, rule := range policy.Rules {
		switch match := all.matches(rule, s, depth); {
		case match == yes:
			return verdict(rule.Permit, i)
		case match == maybe && rule.Permit:
			mayPermit = true
		case match == maybe && mayDeny < 0:
			mayDeny = i
		}
	}
	return verdict(policy.DefaultPermit, -1)
}

func (all policies) matches(rule network.PolicyRule, s subject, depth int) truth {
	source := cmp.Or(s.source, s.prefix.Addr())
	switch {
	case rule.Family != "" && rule.Family != network.FamilyOf(source),
		rule.Prefix.IsValid() && !inRange(rule, s.prefix),
		rule.Source.IsValid() && !rule.Source.Contains(source),
		rule.Destination.IsValid() && s.destination.IsValid() && !rule.Destination.Contains(s.destination),
		rule.Protocol != "" && s.protocol != "" && rule.Protocol != s.protocol,
		rule.In != "" && rule.In != s.in, rule.Out != "" && rule.Out != s.out:
		return no
	}
	match := yes
	if rule.Opaque || rule.Destination.IsValid() && rule.Destination.Bits() > 0 && !s.destination.IsValid() {
		match = maybe
	}
	// Of the lists of one type that a rule names, any will do.
	best := map[string]truth{}
	for _, ref := range rule.Matches {
		listType, _, _ := strings.Cut(ref, " ")
		permitted := maybe
		if list := all.find(ref); list != nil && depth < maxNesting {
			permitted, _ = all.permits(list, s, depth+1)
		}
		best[listType] = max(best[listType], permitted)
	}
	for _, permitted := range best {
		match = min(match, permitted)
	}
	return match
}

func inRange(rule network.PolicyRule, prefix netip.Prefix) bool {
	shortest, longest := max(rule.MinLength, rule.Prefix.Bits()), rule.MaxLength
	if longest == 0 {
		if longest = rule.Prefix.Bits(); rule.MinLength != 0 {
			longest = 128
		}
	}
	return rule.Prefix.Contains(prefix.Addr()) && prefix.Bits() >= shortest && prefix.Bits() <= longest
}

// denial returns the fault of a policy that denies, or may deny, a subject. what is the subject in words.
func (a *Analysis) denial(d *device, ref string, s subject, what string) (f fault, denied bool) {
	if ref == "" {
		return f, false
	}
	if undefined := a.undefinedIn(d, ref); undefined != nil && s.prefix.IsValid() {
		return fault{known: undefined}, true
	}
	policy := policies(d.Policies).find(ref)
	// The type of a list for IPv6 packets ends in 6.
	if policy == nil || s.source.Is6() && !strings.HasSuffix(policy.Type, "6") {
		return f, false
	}
	permitted, rule := policies(d.Policies).permits(policy, s, 0)
	if permitted == yes {
		return f, false
	}
	f = fault{
		kind: "policy_denies", where: atNodes(d), key: ref, weight: 90, deliberate: true, message: fmt.Sprintf("%s on %s denies %s", ref, d.Name, what),
		evidence: []string{"none of its rules permits it"}, fix: func() []step { return d.permit(ref, s, 0) },
	}
	if !s.prefix.IsValid() {
		f.kind = "access_list"
	}
	if rule >= 0 {
		f.evidence = []string{"the rule: " + policy.Rules[rule].Line}
	}
	if permitted == maybe {
		f.weight, f.fix, f.unsure = 93, nil, true
		f.message = fmt.Sprintf("%s on %s may deny %s: it has a condition that cannot be judged from here", ref, d.Name, what)
	}
	return f, true
}

// permit returns the least change that lets a subject through a policy, after the changes already proposed for the node.
func (d *device) permit(ref string, s subject, depth int) (steps []step) {
	if d.mended == nil {
		d.mended = slices.Clone(d.Policies)
	}
	policy := d.mended.find(ref)
	for policy != nil {
		permitted, at := d.mended.permits(policy, s, 0)
		if permitted != no {
			break
		}
		given := values{"name": policy.Name, "form": policy.Form, "source": s.source.String(), "destination": s.destination.String(), "prefix": s.prefix.String(), "protocol": s.protocol}
		if at >= 0 {
			given["line"], given["sequence"] = policy.Rules[at].Line, text(policy.Rules[at].Sequence)
			remove := d.do("remove_rule_"+policy.Type, "", given)
			if remove.lines == nil {
				remove = d.do("remove_rule", "", given)
			}
			steps, policy.Rules = append(steps, remove), slices.Delete(slices.Clone(policy.Rules), at, at+1)
			continue
		}
		family := network.FamilyOf(cmp.Or(s.source, s.prefix.Addr()))
		byList := first(policy.Rules, func(rule network.PolicyRule) bool {
			return rule.Permit && len(rule.Matches) == 1 && cmp.Or(rule.Family, family) == family
		})
		if byList.Matches != nil && depth < maxNesting {
			return append(steps, d.permit(byList.Matches[0], s, depth+1)...)
		}
		added := network.PolicyRule{Permit: true, Sequence: 10}
		if last := len(policy.Rules) - 1; last >= 0 {
			added.Sequence += policy.Rules[last].Sequence
		}
		if added.Prefix = s.prefix; !s.prefix.IsValid() {
			added.Source, added.Destination = netip.PrefixFrom(s.source, s.source.BitLen()), netip.PrefixFrom(s.destination, s.destination.BitLen())
		}
		given["sequence"], policy.Rules = text(added.Sequence), append(slices.Clip(policy.Rules), added)
		add := d.do("permit_"+policy.Type+"_"+policy.Form, "", given)
		if add.lines == nil {
			add = d.do("permit_"+policy.Type, "", given)
		}
		if !slices.ContainsFunc(add.lines, func(line string) bool { return strings.Contains(line, cmp.Or(s.destination, s.prefix.Addr()).String()) }) {
			policy.DefaultPermit = true // the new rule names no address, as in a route map
		}
		return append(steps, add)
	}
	return steps
}

// undefinedIn returns the cause that a policy, or one that it names, is not defined.
func (a *Analysis) undefinedIn(d *device, ref string) *cause {
	refs := []string{ref}
	if policy := policies(d.Policies).find(ref); policy != nil {
		for _, rule := range policy.Rules {
			refs = append(refs, rule.Matches...)
		}
	}
	for _, ref := range refs {
		if c := a.byID[fault{kind: "policy_undefined", where: atNodes(d), key: ref}.id()]; c != nil {
			return c
		}
	}
	return nil
}

// policyUse is a place where a policy is named.
type policyUse struct {
	ref, where string
	// denies is set in a rule that denies what the policy permits.
	denies bool
}

func (d *device) policyUses() (uses []policyUse) {
	add := func(where string, refs ...string) {
		for _, ref := range only(refs, func(ref string) bool { return ref != "" }) {
			uses = append(uses, policyUse{ref: ref, where: where})
		}
	}
	redistributions := slices.Clone(d.Installs)
	for _, g := range only(igps, func(g igp) bool { return g.runsOn(d.Node) }) {
		redistributions = append(redistributions, g.redistributions(d)...)
		for _, id := range g.areasOf(d) {
			add("area "+id, slices.Concat(g.area(d.Node, id).Import, g.area(d.Node, id).Export)...)
		}
	}
	if d.BGP != nil {
		redistributions = append(redistributions, d.BGP.Redistribute...)
		for _, peer := range d.BGP.Peers {
			for _, family := range peer.PerFamily {
				add("the BGP session with "+peer.Name, slices.Concat(family.In, family.Out)...)
			}
		}
	}
	for _, redistribution := range redistributions {
		add(fmt.Sprintf("the %s routes", redistribution.From), redistribution.Policy)
	}
	for _, p := range d.ports {
		add(p.Name, p.FilterIn, p.FilterOut)
	}
	// What a policy names matters only if that one is in use.
	for _, use := range uses {
		if policy := policies(d.Policies).find(use.ref); policy != nil {
			for _, rule := range policy.Rules {
				for _, ref := range rule.Matches {
					uses = append(uses, policyUse{ref, use.ref, !rule.Permit})
				}
			}
		}
	}
	return uses
}

func (a *Analysis) checkPolicies() {
	for _, d := range only(a.devices, func(d *device) bool { return d.whole }) {
		uses := d.policyUses()
		for _, use := range only(uses, func(use policyUse) bool { return policies(d.Policies).find(use.ref) == nil }) {
			policyType, name, _ := strings.Cut(use.ref, " ")
			f := fault{
				kind: "policy_undefined", where: atNodes(d), key: use.ref, message: fmt.Sprintf("%s names %s, which is not defined", d.Name, use.ref),
				evidence: []string{"it is named for " + use.where},
			}
			var unused []string
			for _, policy := range d.Policies {
				if policy.Type == policyType && !slices.ContainsFunc(uses, func(use policyUse) bool { return use.ref == policy.Ref() }) {
					unused = append(unused, policy.Name)
				}
			}
			meant := first(unused, func(other string) bool {
				return nearest.Hint(name, []string{other}) != "" || strings.HasPrefix(name, other)
			})
			switch {
			case meant != "":
				f.message += fmt.Sprintf("; %s is defined and not used", meant)
				f.fix = fixedBy(d.rewritten("", name, meant))
			case !use.denies:
				f.evidence = append(f.evidence, "the fix defines one that permits everything")
				f.fix = fixedBy(d.do("define_"+policyType, "", values{"name": name}))
			}
			a.report(f)
		}
	}
}
