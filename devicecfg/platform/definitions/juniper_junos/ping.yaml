ping:
  command: ping {address} count 3 rapid
  endless: '^(run )?ping \S+$'
  reply: 'bytes from .*seq='
