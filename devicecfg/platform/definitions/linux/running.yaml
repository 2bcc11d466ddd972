running:
  # It works with iproute2 and with busybox. A link that is down is listed only if it has an address.
  command: >-
    echo '# addresses and routes'; ip addr | awk '/^[0-9]/{d=$2;sub(/[:@].*/,"",d);u=$3~/[<,]UP/;m=$5}
    /k.ether/&&m!=1500{print "ip link set",d,"mtu",m} /scope global/&&!/inet6.*dynamic/{print "ip addr add",$2,"dev",d;if(!u++)print "ip link set",d,"down"}';
    (ip -o route | sed 's/^/ip route add /'; ip -o -6 route 2>&- | sed 's/^/ip -6 route add /') | sed 's/ linkdown//g;s/\\.//g'; echo '# end'
  complete: '(?m)^# end$'
  requires: '(?m)^# addresses and routes$'
  every: '^ip '
  # Routes that the kernel or a daemon keeps.
  volatile: '^# end$|^ip (-6 )?route add (multicast |ff00::/8|.* (proto (kernel|dhcp|ra|zebra|ospf|bgp|isis|196)|scope link +src|expires|error)\b|[^ ]+ dev \S+ +metric 256\b)'
  unordered: true
  add_first: true
  spellings:
    - {match: '^(?:sudo )?ip(?: -[46])? a\w* (?:a|add|replace) ([^ ]+)(?: br(?:d|oadcast) \S+)? dev (\S+)$', write: 'ip addr add $1 dev $2'}
    - {match: '^(ip addr add [\d.]+)( dev .*)', write: '$1/32$2'}
    - {match: '^(?:sudo )?ip(?: -[46])? a\w* del\w* (.*)', write: 'ip addr del $1'}
    - {match: '^(?:sudo )?ip(?: -4)?( -6)? r(?:o\w*)? (?:a|add|replace) (.*)', write: 'ip$1 route add $2'}
    - {match: '^ip route add (.*:.*)', write: 'ip -6 route add $1'}
    - {match: '^(ip(?: -6)? route add) (?:0\.0\.0\.0|::)/0 (.*)', write: '$1 default $2'}
    - {match: '^(ip route add .*?)/32( .*|$)', write: '$1$2'}
    - {match: '^(ip -6 route add .*?)(?:/128)( .*|$)', write: '$1$2'}
    - {match: '^(ip -6 route add .*?)(?: metric 1024)?(?: pref medium)?$', write: '$1'}
    - {match: '^(ip(?: -6)? route add \S+ via (?:\d|f[^e])\S+) dev \S+(.*)', write: '$1$2'}
    - {match: '^(ip route add .*) scope link(.*)', write: '$1$2'}
    - {match: '^(?:sudo )?ip l\w* set (?:dev )?(\S+) (?:up )?(up|down|mtu \d+)(?: up)?$', write: 'ip link set $1 $2'}
    - {match: '^(?:sudo )?ip l\w* set (up|down|mtu \d+) (?:dev )?(\S+)$', write: 'ip link set $2 $1'}
  removes: {match: '^ip ((?:-6 )?(?:addr|route)) del (.*)', write: 'ip $1 add $2'}
  hidden: '^ip (link set \S+ (up|mtu 1500)$|(-6 )?(addr|route) del )'
  implied: {match: '^ip addr add \S+ dev (\S+)$', write: 'ip link set $1 up'}
  negate:
    - {match: '^ip ((?:-6 )?(?:addr|route)) add (.*)', write: 'ip $1 del $2'}
    - {match: '^ip link set (\S+) down', write: 'ip link set $1 up'}
    - {match: '^ip link set (\S+) mtu', write: 'ip link set $1 mtu 1500'}
  settings:
    - '^ip (-6 )?route add (?:blackhole |unreachable |prohibit )?(\S+)(?:.* metric (\d+))?'
    - '^ip link set (\S+) (?:up|down)$'
    - '^ip link set (\S+) mtu '
  conflicts: '^ip addr add ([^/]+)/\d+ dev (\S+)'
  repeatable:
    - {match: '^((?:.*[;&|] *)?(?:sudo )?ip(?: -[46])? (?:a|ad|add|addr|address|r|ro|route|n|neigh|neighbou?r)) (?:a|add) (.*)', write: '$1 replace $2'}
    - {match: '^(?:sudo )?ip (?:link|tunnel|tuntap) add (?:link \S+ )?(?:name |dev )?([\w.-]+) [^;&|]*$', write: 'ip link show $1 >/dev/null 2>&1 || $0'}
    - {match: '^((?:sudo )?(?:ip(?: -[46])? rule|route)) add ([^;&|]*)$', write: '$1 del $2 2>/dev/null; $0'}
    - {match: '^((?:sudo )?ip6?tables(?: -t \w+)?) -A ([^;&|]*)$', write: '$1 -C $2 2>/dev/null || $0'}
    - {match: '^((?:sudo )?mkdir) ([^-].*)', write: '$1 -p $2'}
  access:
    addresses: '^ip addr add (\S+)'
    cuts: '^ip link set \S+ down'
    routes: '^ip (?:-6 )?route add (?:default|(\S+/\d+)) via '
