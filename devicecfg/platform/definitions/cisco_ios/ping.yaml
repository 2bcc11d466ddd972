ping:
  command: ping {address} repeat 3 timeout 1
  received: 'Success rate is \d+ percent \((\d+)/'
  unreachable: 'No valid (route|source)'
