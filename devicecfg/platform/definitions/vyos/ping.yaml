ping:
  command: ping {address} count 3
  endless: '^(run )?ping \S+$'
  reply: 'bytes from .*seq='
