aliases: [voss, extreme_vsp, avaya_vsp, fabric_engine]
detect:
  names: '(?i)\bvoss\b|fabric ?engine'
prompt:
  shape: '^([\w.-]+):\d+(?:\([^()]+\))?[#>]'
  config: '\(.*\)#'
  unprivileged: '> ?$'
enable: enable
no_paging: [terminal more disable]
config:
  enter: [configure terminal]
  leave: [end]
  enters: '(?i)^conf\w*( t\w*)?$'
  leaves: '^end$'
save:
  commands: [save config]
  done: '(?i)Save config to file .* successful'
  saves: '^(save conf\w*|wr\w* m\w*)$'
