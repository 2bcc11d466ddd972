aliases: [huawei, huawei_vrpv8, vrp, gns3_huawei_telnet_ce]
detect:
  names: '(?i)huawei|\b(ne40e|ce12800|ce6800|usg6000v|ar1000v)\b'
  command: display version
  output: 'Huawei Versatile Routing Platform|Huawei Technologies|HUAWEI TECH'
  in_config: ""
prompt:
  shape:
    - '^(?:HRP_[A-Z])?<([^\s<>]+(?: [^\s<>]+)?)>'
    - '^(?:HRP_[A-Z])?\[[~*]?([\pL\pN_][^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)?)\]'
  config: '\]$'
  # VRP 8 marks a view whose lines wait for a commit.
  candidate: '\[[~*]'
keys:
  redraw: "\x12"
  clear: "\x18"
no_paging: [screen-length 0 temporary]
# A message is wrapped at the 80th column, and an older trap goes on below its heading.
logs: '#[A-Z][a-z]{2} +\d+ [\d: .+-]+ \S+ [A-Z0-9_]+/[0-7]/'
open_logs: '^.{79,80}$|/[0-7]/[^:]*: ?$'
questions: '\[Y\(yes\)/N\(no\).*\]: ?$'
# One board's save can fail after another's has succeeded.
errors: '(?i)^\s*(failed to save|save .* failed)'
notices:
  - '^Enter system view'
  - '^Info: This operation may take a few seconds\. Please wait for a moment\.+ ?done\.$'
  - '^ ?(Info: )?(The c|C)urrent terminal \w+ is (on|off|disabled|enabled)'
  - '^Info: The system (enters the trial|will revert)'
  - '^Committing\.+ ?done\.$'
reads: '(?i)^(dis|disp\w*|dir|more|pwd|screen-length \d+ temporary)( |$)'
writes: '\s>'
config:
  enter: [system-view]
  leave: [return]
  commit: [commit]
  discard: [clear configuration candidate]
  enters: '(?i)^sys(tem(-view)?)?$'
  leaves: '(?i)^return$'
  execs: '(?i)^((u\w* )?t\w* (m|d|l|tr)\w*$|screen-length (0 temporary|disable)$|clock datetime |reset )'
  show_candidate: display configuration candidate merge
  commits: '(?i)^commit\b'
  trials: '(?i)^commit( label \S+)? tr\w*'
  confirms: '(?i)^commit\b'
  blocks:
    - start: '^header (?:login|shell) information +(\S)'
  answers:
    - {question: '(?i)Uncommitted configurations found', reply: "n"}
save:
  commands: [save]
  done: '(?i)\bsuccessfully\b'
  saves: '(?i)^save$'
  answers:
    - {question: '(?i)(are you sure to )?continue\? ?[\[(]y/n', reply: "y"}
    - {question: '(?i)input the file name.*: ?$', reply: ""}
