running:
  command: show running-config
  complete: '(?m)^end$'
  volatile: '^([A-Z][a-z]{2} [A-Z][a-z]{2} +\d+ \d\d:|Building configuration|!! (IOS XR Configuration|Last configuration change)|end$)'
  exit: exit
  negate:
    - {match: '^no (.*)', write: '$1'}
    - {match: '^(description|banner \S+) ', write: 'no $1'}
    - {match: '^(.*)', write: 'no $1'}
