ping:
  command: execute ping {address}
  command6: execute ping6 {address}
