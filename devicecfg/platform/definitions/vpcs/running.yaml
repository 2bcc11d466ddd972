running:
  command: show ip
  replay: true
  extract:
    - {match: '(?s)DHCP SERVER *: \d', write: 'ip dhcp'}
    - {match: '(?s)IP/MASK *: ([1-9]\S+)\s+GATEWAY *: ([1-9]\S+)', write: 'ip $1 $2'}
    - {match: '(?s)IP/MASK *: ([1-9]\S+)', write: 'ip $1'}
    - {match: '(?s)IP/MASK *: 0', write: 'clear ip'}
