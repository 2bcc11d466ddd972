aliases: [aoscx, arubaos_cx, hpe_aoscx]
detect:
  names: '(?i)arubaos-?cx|\baos-?cx\b'
  output: 'ArubaOS-CX|AOS-CX'
prompt:
  shape: '^([\w.-]+)(?:\([^()]+\))?[#>] '
  config: '\(.*\)#'
  unprivileged: '> $'
login:
  dialogs:
    - {question: '^Press any key to continue', reply: ""}
enable: enable
no_paging: [no page]
errors: '^\s*(Invalid input|% ?(Command incomplete|There is no matched command)|Cannot execute command)'
reads: '(?i)^sho? \S+'
config:
  enter: [configure terminal]
  leave: [end]
  enters: '(?i)^conf\w*( t\w*)?$'
  leaves: '^end$'
  blocks:
    - start: '^banner (?:motd|exec) +(\S)'
save:
  commands: [write memory]
  done: 'Success'
  saves: '(?i)^(do )?(wr\w* m\w*|copy run\S* start\S*)$'
