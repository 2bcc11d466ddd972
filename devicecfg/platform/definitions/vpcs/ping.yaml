ping:
  command: ping {address} -c 3 -i 10
  reply: 'icmp6?_seq=\d+ ttl=\d+ time=[\d.]+ ms\s*$'
  unreachable: 'icmp6?_seq=\d+ (timeout|ttl=)|No gateway found'
