running:
  command: show running-config
  requires: '(?m)^system$'
  complete: '(?m)^ *!\s*\z'
  exit: exit
  negate:
    - {match: '^no (.*)', write: '$1'}
    - {match: '^(.*)', write: 'no $1'}
