ping:
  command: ping {address} ntimes {count} timeout {wait}
  command6: ping ipv6 {address} ntimes {count} timeout {wait}
  source: source {source}
  size: length {size}
