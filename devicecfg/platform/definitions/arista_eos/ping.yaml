ping:
  command: ping {address} repeat {count}
  command6: ping ipv6 {address} repeat {count}
  wait: timeout {wait}
  source: source {source}
  size: size {size}
  dont_fragment: df-bit
