ping:
  received: '(\d+) (?:packets? |packet\(s\) )?received'
  unreachable: '(?i)unreachable|not reachable|no route to'
