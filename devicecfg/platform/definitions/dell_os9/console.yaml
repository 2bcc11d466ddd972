aliases: [dell_force10, dellos9, os9, ftos]
detect:
  names: '(?i)dell os9|\bftos\b'
  output: 'Dell (EMC )?(Networking )?Real Time Operating System|Force10 Networks'
prompt:
  shape: '^([\w.-]+)(?:\([^()]+\))?[#>]'
  config: '\(conf.*\)#'
  unprivileged: '> ?$'
enable: enable
no_paging: [terminal length 0]
config:
  enter: [configure terminal]
  leave: [end]
  enters: '(?i)^conf\w*( t\w*)?$'
  leaves: '^end$'
save:
  commands: [write memory]
  done: '(?m)^!'
  saves: '(?i)^(do )?wr\w*( m\w*)?$'
