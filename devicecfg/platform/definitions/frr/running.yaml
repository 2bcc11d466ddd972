running:
  command: show running-config
  complete: '(?m)^end$'
  volatile: '^(Building configuration|Current configuration|frr version |end$)'
  # Lists are numbered, and are printed in the order in which they were made.
  unordered: true
  add_first: true
  exit: exit
  closers: '^exit(-[\w-]+)?$'
  sections:
    - '^(vrf \S+|bfd)$'
    - {in: '^bfd$', match: '^(peer|profile) '}
  globals: '^(log (syslog|file|stdout)|bgp (community-list|as-path|large-community-list)|ipv6 access-list|ip protocol|ip nht) '
  spellings:
    - {match: '^(ip route [\d.]+) (255\.[\d.]+|0\.0\.0\.0) (.*)', write: '$1/$2 $3'}
    - {match: '(?i)^(ip(?:v6)? route \S+) null0(.*)', write: '$1 blackhole$2'}
    - {match: '^(ip(?:v6)? route \S+ \S+) 1$', write: '$1'}
    - {match: '^network ([\d.]+) mask (.*)', write: 'network $1/$2'}
    - {match: '^(.*\barea) 0\.0\.0\.(\d+)\b(.*)', write: '$1 $2$3'}
    - {match: '^address-family (ipv[46])$', write: 'address-family $1 unicast'}
    - {in: '^router bgp', match: '^(no )?(network|redistribute|aggregate-address|maximum-paths|neighbor \S+ (activate|next-hop-self|route-map|prefix-list|filter-list|route-reflector-client|default-originate|soft-reconfiguration|maximum-prefix|allowas-in|weight|send-community|as-override|remove-private-AS))\b.*', write: "address-family ipv4 unicast\n$0"}
  unnumbered: '^((?:ip(?:v6)? prefix-list|(?:ipv6 )?access-list|bgp as-path access-list|bgp (?:large-|ext)?community-list(?: standard| expanded)?) \S+) (?:seq (\d+) )?((?:permit|deny) .*)'
  hidden:
    - '^(interface \S+|address-family .*|line vty|ip(v6)? forwarding|service integrated-vtysh-config|frr defaults .*)$'
    - '^no (shutdown$|description|ip(v6)? (address|route|prefix-list|ospf area|ospf cost)( |$)|(router|route-map|access-list|network|redistribute) |neighbor \S+( shutdown)?$)'
    - '^ip(v6)? ospf6? (hello-interval 10|dead-interval 40|priority 1)$'
    - {in: '^address-family ipv4 unicast', match: '^neighbor \S+ activate$'}
  implied: {match: '^interface ', write: no shutdown}
  negate:
    - {match: '^(frr defaults|hostname|line vty|address-family|interface|service integrated-vtysh-config) ?', write: ''}
    - {match: '^no (.*)', write: '$1'}
    - {match: '^((?:neighbor \S+ |ip(?:v6)? prefix-list \S+ )?description) ', write: 'no $1'}
    - {in: '^router ospf', match: '^(maximum-paths|ospf router-id|area \S+ (?:stub|nssa)) ', write: 'no $1'}
    - {match: '^(set as-path prepend) ', write: 'no $1'}
    - {match: '^(.*)', write: 'no $1'}
  settings:
    - '^((?:ip(?:v6)? prefix-list|(?:ipv6 )?access-list|bgp as-path access-list|bgp \S*community-list(?: standard| expanded)?) \S+ seq \d+) '
    - '^(match (?:ip(?:v6)? (?:address|next-hop)(?: prefix-list)?|tag|metric|community|as-path|interface|local-preference)|set (?:community|large-community)|ospf router-id|log syslog|log file) '
    - '^(ip(?:v6)? route \S+ \S+)(?: tag \d+)?(?: \d+)?$'
  conflicts:
    # Removing an AS path entry takes the first with that expression, whatever its number and action.
    - '^(bgp as-path access-list \S+) seq \d+ \S+ (.*)'
    - '^((?:ipv6 )?access-list \S+|bgp \S*community-list(?: standard| expanded)? \S+) seq \d+ (.*)'
    - '^(redistribute \S+|default-information originate|area \S+ (?:range \S+))'
    - '^area (\S+) (?:stub|nssa)'
    - '^(ipv6 address [^/]+)/'
    - '^(ip ospf message-digest-key \d+) '
  excludes:
    # A route cannot both discard and forward.
    - {match: '^(ip(?:v6)? route \S+) (?:blackhole|reject|Null0)', write: '$1'}
    - {match: '^(ip(?:v6)? route \S+) ', write: '$1 blackhole'}
    - {match: '^(ip(?:v6)? route \S+) ', write: '$1 reject'}
    # OSPF takes its interfaces either from network lines or from the interfaces themselves.
    - {in: '^router ospf', match: '^network ', write: ip ospf area}
    - {match: '^ip ospf area ', write: network}
  clears: {match: '^no (neighbor \S+) (remote-as|peer-group|interface)', write: '$1'}
