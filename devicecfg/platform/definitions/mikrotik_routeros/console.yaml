aliases: [mikrotik, routeros, chr, mikrotik_ros]
detect:
  names: '(?i)mikrotik|routeros|\bchr\b'
  command: /system resource print
  output: 'MikroTik'
  in_config: ""
prompt:
  shape: '^\[[^\s@]+@(.+?)\] (?:/[^<>]*)?(?:<SAFE)?> '
  config: '\] /'
keys:
  clear: ""
login:
  # No colours, no terminal detection, and a screen that neither wraps nor pages.
  username_suffix: "+ct511w4098h"
  skip_new_password: "\x03"
  dialogs:
    - {question: 'Do you want to see the software license', reply: "n"}
    - {question: 'Please press "Enter" to continue', reply: ""}
logs: '^(\S+ )?(\d\d:\d\d:\d\d )?echo: \w+(,\w+)+ '
key_questions: '\[(Y/n|y/N)\]: ?$'
errors: '^(bad command name|expected |failure:|no such item|input does not match|invalid value|ambiguous value|value of .* (out of range|must))'
reads: '^/?([a-z][a-z0-9-]*[ /])*(print|export|ping|traceroute)( |$)'
writes: '[;\[{$]|\bfile=|(^|[ /])(add|set|unset|remove|enable|disable|move|edit|comment|import|run|reset\S*|reboot|shutdown)( |$)'
logouts: '^/quit$'
config:
  leave: ["/"]
  quotes: true
