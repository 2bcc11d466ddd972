aliases: [asa, asav]
detect:
  names: '(?i)\basav?\b'
  output: 'Cisco Adaptive Security Appliance'
  in_config: ""
prompt:
  shape: '^([\w.-]+)(?:/[\w./-]+)?(?:\(.*?\))?[#>] ?'
  config: '\([a-z].*\)#'
  unprivileged: '> ?$'
keys:
  redraw: "\x12"
  literal: "\x16"
  masks_echo: true
enable: enable
no_paging: [terminal pager 0]
# A warning can mean that the line was not taken, so one passes only if it is known or the line is found.
remarks: []
notices:
  - '^INFO: Security level for ".*" set to \d+ by default'
  - '^INFO: The name for the keys will be'
  - '^Keypair generation process begin\. Please wait\.*$'
reads: '(?i)^(sho?|dir|more|pwd|packet-tracer|terminal pager)( |$)'
config:
  enter: [configure terminal]
  leave: [end]
  enters: '(?i)^conf\w*( t\w*)?$'
  leaves: '(?i)^end$'
  show: show running-config
  comments: '^:'
  blocks:
    - {start: '^certificate (ca )?[0-9A-Fa-f]+$', end: '^\s*quit\s*$'}
  answers:
    - {question: '\[A\]sk later', reply: A}
save:
  commands: [write memory]
  done: '\[OK\]'
  saves: '(?i)^(wr\w*( m\w*)?|copy run\S* start\S*)$'
  answers:
    - {question: 'Source filename \[running-config\]', reply: ""}
