ping:
  command: /ping {address} count=3
  received: '(?s).*\breceived=(\d+)'
