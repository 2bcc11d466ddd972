package gns3client

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

var (
	// bpfWords are the keywords of pcap-filter, but for those of media that GNS3 does not have.
	bpfWords = strings.Fields(`and or not src dst host net mask port portrange proto protochain gateway less greater len length
		ether link ppp ip ip6 arp rarp tcp udp sctp icmp icmp6 igmp igrp pim vrrp carp ah esp broadcast multicast inbound outbound
		vlan mpls pppoed pppoes geneve vxlan llc stp ipx netbeui atalk aarp decnet lat sca moprc mopdl iso osi esis es-is isis is-is clnp
		l1 l2 iih lsp snp csnp psnp vpi vci lane oam oamf4 oamf4ec oamf4sc metac bcc sc ilmic connectmsg metaconnect byte
		icmptype icmpcode icmp6type icmp6code tcpflags`)
	// bpfTakesName are the words that a name of the user's may follow, as in "port ssh" or "host a or b".
	bpfTakesName = strings.Fields(`src dst host net port portrange proto protochain gateway llc`)
	bpfToken     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\?[\w.:-]+|&&|\|\||\S`) })
)

// checkBPF finds the mistakes for which GNS3 would store an expression and match nothing: an unknown word, a
// bracket without its partner, an operator without its operand. Each line is an expression.
func checkBPF(text string) error {
	for line := range strings.Lines(text) {
		tokens := bpfToken().FindAllString(line, -1)
		named, previous := false, "and"
		for _, token := range append(tokens, ")") {
			if (isBPFJoin(token) || token == ")") && (isBPFJoin(previous) || slices.Contains([]string{"not", "!", "(", "host", "net", "port"}, previous)) && len(tokens) > 0 {
				return fmt.Errorf("the bpf expression %q lacks an operand", shorten(strings.TrimSpace(line)))
			}
			if slices.Contains(bpfWords, token) && !isBPFJoin(token) && token != "not" {
				named = slices.Contains(bpfTakesName, token)
			} else if !named && isUnknownBPFWord(token) {
				return fmt.Errorf("%q is not a word of a bpf expression%s", shorten(token), nearest.Hint(token, bpfWords))
			}
			previous = token
		}
		if strings.Count(line, "(") != strings.Count(line, ")") || strings.Count(line, "[") != strings.Count(line, "]") {
			return fmt.Errorf("the brackets of the bpf expression %q do not match", shorten(strings.TrimSpace(line)))
		}
	}
	return nil
}

func isBPFJoin(token string) bool { return slices.Contains([]string{"and", "or", "&&", "||"}, token) }

func isUnknownBPFWord(token string) bool {
	isConstant := strings.HasPrefix(token, "tcp-") || strings.HasPrefix(token, "icmp-") || strings.HasPrefix(token, "icmp6-")
	isWord := token[0] >= 'A' && token[0] <= 'Z' || token[0] >= 'a' && token[0] <= 'z'
	return isWord && !isConstant && !slices.Contains(bpfWords, token) && !strings.ContainsAny(token, ":.")
}
