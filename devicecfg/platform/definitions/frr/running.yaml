running:
  command: show running-config
  complete: '(?m)^end$'
  volatile: '^(Building configuration|Current configuration|frr version |end$)'
  # Lists are numbered, and are printed in the order in which they were made.
  unordered: true
  exit: exit
  closers: '^exit(-[\w-]+)?$'
  negate:
    - {match: '^(frr defaults|hostname|line vty|address-family) ?', write: ''}
    - {match: '^no (.*)', write: '$1'}
    - {match: '^description ', write: 'no description'}
    - {match: '^(.*)', write: 'no $1'}
