ping:
  command: ping -c {count} -W {wait}{options} {address}
  source: -I {source}
  size: -s {payload}
  dont_fragment: -M do
  endless: '^ping6? \S+$'
  reply: 'bytes from .*seq='
