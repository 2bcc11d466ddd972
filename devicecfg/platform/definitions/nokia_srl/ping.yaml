ping:
  command: ping {address} -c 3 network-instance default
  command6: ping6 {address} -c 3 network-instance default
