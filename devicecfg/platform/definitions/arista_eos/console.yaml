aliases: [eos, veos, ceos, arista, arista_veos, arista_ceos]
detect:
  names: '(?i)\b(arista|[vc]eos|ceosimage)\b'
  containers: '^\S* (\S*\b(init\b.*|Cli))?$'
  output: 'Arista|[vc]EOS'
  in_config: ""
prompt:
  shape:
    - '^([\pL\pN_\[][^\s#>(]*)(?:\(.*?\))?[#>]'
    - '^(?:(\w[\w .-]*\w)(?:\(.*?\))?[#>]|#)$'
  deferred: '\(config-(std-|ipv6-|std-ipv6-|mac-)?acl-'
  config: '\(config.*\)#'
  unprivileged: '>\s*$'
keys:
  redraw: "\x0c"
  literal: "\x16"
enable: enable
no_paging: [terminal length 0]
widen: [terminal width 511]
# Warnings start with "!".
misreads:
  - command: '(?i)^conf\w* s\w*( |$)'
    usage: the lines without a session, which would be left uncommitted
remarks: '^! '
notices: '^! Access VLAN does not exist\. Creating'
# "sh" alone is "shutdown".
reads: '(?i)^(sho? \S+|dir|more|pwd|term\w* (len|wid)\w*)( |$)'
writes: '\|\s*(bash|sh|sudo|email|python\d?|xargs|awk|sed)\b|\s>'
config:
  enter: [configure terminal]
  leave: [end]
  enters: '(?i)^conf\w*( t\w*)?$'
  leaves: '(?i)^end$'
  execs: '(?i)^(clock set |term\w* (len|wid|mon|dont)|clear )'
  show_candidate: show session-config
  blocks:
    - {start: '^(banner (login|motd)|comment)$', end: '^\s*EOF\s*$'}
save:
  commands: [write memory]
  done: 'Copy completed successfully'
  saves: '(?i)^(do )?(wr\w*( m\w*)?|copy run\S* start\S*)$'
