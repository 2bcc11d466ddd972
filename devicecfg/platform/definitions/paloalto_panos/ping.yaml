ping:
  command: ping count 3 host {address}
  command6: ping inet6 yes count 3 host {address}
  reply: 'bytes from .*seq='
  endless: '^(run )?ping host \S+$'
