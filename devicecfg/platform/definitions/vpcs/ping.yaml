ping:
  command: ping {address} -c {count} -i 10
  wait: -w {wait_ms}
  size: -l {payload}
  dont_fragment: -D
  reply: 'icmp6?_seq=\d+ ttl=\d+ time=[\d.]+ ms\s*$'
  unreachable: 'icmp6?_seq=\d+ (timeout|ttl=)|No gateway found'
