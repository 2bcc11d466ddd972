running:
  # show running-config masks keys, which a restore would then set to asterisks.
  command: more system:running-config
  complete: '(?m)^: end'
  volatile: '^(:|Cryptochecksum|ASA Version)'
  exit: exit
  negate:
    - {match: '^(hostname|enable password|passwd) ', write: ''}
    - {match: '^no (.*)', write: '$1'}
    - {match: '^(.*)', write: 'no $1'}
