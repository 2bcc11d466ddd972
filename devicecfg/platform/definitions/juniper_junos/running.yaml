running:
  command: show configuration | display set
  volatile: '^(## Last (commit|changed)|set version )'
  negate:
    - {match: '^set (.*)', write: 'delete $1'}
    - {match: '^deactivate (.*)', write: 'activate $1'}
