aliases: [cisco_xr, iosxr, ios_xr, xr, cisco_xrv9k, cisco_xrd]
detect:
  names: '(?i)\b(ios[ -]?xrv?|xrv|xrv9k|xrd)\b'
  containers: '\bxr_cli\b'
  output: 'Cisco IOS XR'
prompt:
  shape: '^\w+/[\w/]+:([^\s#(]*)(?:\(.*?\))?#'
  config: '\(config.*\)#'
  candidate: '\(config.*\)#'
keys:
  redraw: "\x12"
  literal: "\x16"
no_paging: [terminal length 0]
widen: [terminal width 511]
errors: '^% ?Failed to commit'
notices:
  # Most commands print the time first.
  - '^[A-Z][a-z]{2} [A-Z][a-z]{2} +\d+ \d\d:\d\d:\d\d\.\d+ \S+$'
  - '^No configuration changes to commit'
  - '^% ?Confirming commit for trial session\.$'
# "sh" alone is "shutdown".
reads: '(?i)^(sho? \S+|dir|more|pwd|term\w* (len|wid)\w*)( |$)'
config:
  enter: [configure terminal]
  leave: [end]
  commit: [commit]
  discard: [abort]
  show_candidate: show configuration merge
  execs: '(?i)^(clock set |term\w* )'
  answers:
    - {question: 'could be a few minutes if your config is large', reply: "y"}
  reason: show configuration failed
  enters: '(?i)^conf\w*( t\w*)?$'
  leaves: '(?i)^end$'
  commits: '(?i)^commit\b'
  trials: '(?i)^commit( (best-effort|force|replace|label \S+))* conf\w*'
  confirms: '(?i)^commit\b'
  blocks:
    - start: '(?i)^banner \S+ +(\^C|\S)'
    # Opening a policy or a set replaces all of it.
    - {start: '^route-policy \S+$', end: '^\s*end-policy\s*$', may_stand_alone: true}
    - {start: '^(prefix|as-path|community|extcommunity|large-community|rd)-set ', end: '^\s*end-set\s*$'}
