ping:
  command: ping {address} count {count} rapid
  wait: wait {wait}
  source: source {source}
  size: size {payload}
  dont_fragment: do-not-fragment
  endless: '^(run )?ping \S+$'
  reply: 'bytes from .*seq='
