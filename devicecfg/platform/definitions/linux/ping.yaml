ping:
  command: ping -c 3 -W 1 {address}
  endless: '^ping6? \S+$'
  reply: 'bytes from .*seq='
