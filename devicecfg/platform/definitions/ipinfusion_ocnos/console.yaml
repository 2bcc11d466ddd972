like: scrapligo
aliases: [ocnos]
detect:
  names: '(?i)ocnos'
  output: 'OcNOS'
default_level: privilege-exec
prompt:
  candidate: '\(.*\)#'
errors: '^%+ ?Failed to commit'
config:
  commit: [commit]
  discard: [abort transaction]
  leaves: '^end$'
  commits: '^commit$'
  trials: '^commit confirmed\b'
  confirms: '^confirm-commit$'
save:
  commands: [write]
  done: '\[OK\]'
  saves: '^(do )?wr\w*( m\w*)?$'
