running:
  command: show running-config
  complete: '(?m)^end$'
  volatile: '^(! (Command|Time:|device|boot system)|end$)'
  exit: exit
  negate:
    - {match: '^no (.*)', write: '$1'}
    - {match: '^description ', write: 'no description'}
    - {match: '^(.*)', write: 'no $1'}
