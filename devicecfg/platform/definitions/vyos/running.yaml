running:
  command: show configuration commands
  negate:
    - {match: '^set (.*)', write: 'delete $1'}
