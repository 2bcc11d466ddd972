ping:
  command: ping count 3 {address}
  command6: ping count 3 ipv6 {address}
