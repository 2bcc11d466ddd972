ping:
  command: ping {address} count {count}
  source: source-address {source}
  size: size {payload}
  dont_fragment: do-not-fragment
  endless: '^(run )?ping \S+$'
  reply: 'bytes from .*seq='
