running:
  command: >-
    echo '# addresses and routes'; ip -o addr | awk '/scope global/ {print "ip addr add", $4, "dev", $2}';
    ip route | grep -v ' src ' | sed 's/ linkdown//; s/^/ip route add /'
  negate:
    - {match: '^ip (addr|route) add (.*)', write: 'ip $1 del $2'}
