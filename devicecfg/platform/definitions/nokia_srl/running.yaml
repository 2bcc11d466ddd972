running:
  command: info flat from running /
  negate:
    - {match: '^set (.*)', write: 'delete $1'}
