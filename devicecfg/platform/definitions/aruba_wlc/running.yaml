running:
  command: show running-config
  complete: '(?m)^end$'
  volatile: '^(Building Configuration|controller config \d+|end$)'
  exit: exit
  add_first: true
  negate:
    - {match: '^no (.*)', write: '$1'}
    - {match: '^(.*)', write: 'no $1'}
