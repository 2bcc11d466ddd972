ping:
  command: ping {address} repeat 3
  command6: ping ipv6 {address} repeat 3
