ping:
  command: ping {address}
  command6: ping ipv6 {address}
  reply: 'bytes from .*seq='
  endless: '^(do )?ping '
