ping:
  command: ping {address} repeat {count} timeout {wait}
  size: size {size}
  received: 'Success rate is \d+ percent \((\d+)/'
