aliases: [fortios, fortigate]
detect:
  names: '(?i)forti(gate|os|proxy|adc|web)|\bfgt'
  command: get system status
  output: 'Forti(Gate|OS)'
  in_config: ""
prompt:
  # A status letter can come before the name, and a cluster role right after it.
  shape: '^(?:\(\w\) )?([\w.~-]+)(?:\(\w+\))? (?:\(.+?\) )?[#$] '
  config: ' \(.+\) [#$] $'
  deferred: ' \(.+\) [#$] $'
keys:
  literal: "\x16"
key_questions: '\(y/n\) ?$'
errors: '^(Command fail|command parse error|Unknown action|value parse error|entry not found|node_check_object fail|Attribute .* MUST be set|object set operator error)'
notices:
  - '^new entry .* added'
  - '^current vf=\S+:\d+$'
  - '^(config saved|no config to be saved)\.$'
reads: '^(sho?|get|execute (ping6?|traceroute))( |$)'
config:
  # There is no mode to enter: the caller's own config, next and end lines apply each section.
  discard: [abort]
  leave: [end]
  applies: '^(next|end)$'
  show: show
  quotes: true
save:
  ask: show system global
  manual: 'set cfg-save (manual|revert)'
  commands: [execute cfg save]
  done: 'config saved|no config to be saved'
  saves: '^exec(ute)? cfg save$'
