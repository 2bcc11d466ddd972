ping:
  command: /ping {address} count={count}
  source: src-address={source}
  size: size={size}
  dont_fragment: do-not-fragment
  received: '(?s).*\breceived=(\d+)'
