ping:
  command: ping -c 3 {address}
  command6: ping ipv6 -c 3 {address}
