ping:
  command: ping {address} count {count} timeout {wait}
  source: source {source}
  size: size {size}
  dont_fragment: donotfrag
  received: 'Success rate is \d+ percent \((\d+)/'
