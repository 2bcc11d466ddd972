ping:
  command: ping {address} repeat {count} timeout {wait}
  source: source {source}
  size: size {size}
  dont_fragment: df-bit
  received: 'Success rate is \d+ percent \((\d+)/'
  unreachable: 'No valid (route|source)'
