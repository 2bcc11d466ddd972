running:
  command: show running-config
  complete: '(?m)^end$'
  volatile: '^(Current Configuration|! ?(Last configuration change|Startup-config last|Software version|Version )|end$)'
  exit: exit
  unordered: true
  add_first: true
  negate:
    - {match: '^no (.*)', write: '$1'}
    - {match: '^description ', write: 'no description'}
    - {match: '^(.*)', write: 'no $1'}
