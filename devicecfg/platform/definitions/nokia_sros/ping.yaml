ping:
  command: ping {address} count 3
