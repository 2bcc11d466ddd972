ping:
  command: ping {address} ntimes 3 timeout 1
  command6: ping ipv6 {address} ntimes 3 timeout 1
