ping:
  command: ping {address} count 3 timeout 1
  command6: ping6 {address} count 3 timeout 1
