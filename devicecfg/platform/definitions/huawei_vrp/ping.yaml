ping:
  command: ping -c {count}{options} {address}
  command6: ping ipv6 -c {count}{options} {address}
  wait: -t {wait_ms}
  source: -a {source}
  size: -s {payload}
  dont_fragment: -f
