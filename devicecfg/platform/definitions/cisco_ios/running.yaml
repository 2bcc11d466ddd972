running:
  command: show running-config
  complete: '(?m)^end$'
  volatile: '^(Building configuration|Current configuration|! (Last configuration change|NVRAM config last|No configuration change)|ntp clock-period|Load for five|Time source is|end$)'
  exit: exit
  closers: '^exit(-[\w-]+)?$'
  negate:
    - {match: '^(version|hostname|boot-(start|end)-marker|line (con|aux)|address-family|no ip address$)', write: ''}
    - {match: '^no (.*)', write: '$1'}
    - {match: '^(description|banner \S+) ', write: 'no $1'}
    - {match: '^(.*)', write: 'no $1'}
