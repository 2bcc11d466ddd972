ping:
  command: ping {address} -c {count} network-instance default
  command6: ping6 {address} -c {count} network-instance default
  source: -I {source}
  size: -s {payload}
  dont_fragment: -M do
