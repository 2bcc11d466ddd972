ping:
  command: ping {address} repetitions 3 timeout 1
  command6: ping6 {address} repetitions 3 timeout 1
