ping:
  command: ping {address} count 3 timeout 1
  received: 'Success rate is \d+ percent \((\d+)/'
