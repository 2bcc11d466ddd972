ping:
  command: ping {address} count {count} timeout {wait}
  command6: ping6 {address} count {count} timeout {wait}
  source: source {source}
  size: packet-size {payload}
  dont_fragment: df-bit
