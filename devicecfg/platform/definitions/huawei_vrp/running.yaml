running:
  command: display current-configuration
  complete: '(?m)^return$'
  volatile: '^(!(Software Version|Last configuration)|\[V\d+R|\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[\d.:+ -]*$|return$)'
  exit: quit
  negate:
    - {match: '^(sysname|user-interface|aaa$)', write: ''}
    - {match: '^undo (.*)', write: '$1'}
    - {match: '^description ', write: 'undo description'}
    - {match: '^(.*)', write: 'undo $1'}
