aliases: [huawei, huawei_vrpv8, vrp, gns3_huawei_telnet_ce]
detect:
  names: '(?i)huawei|\b(ne40e|ce12800|ce6800|usg6000v|ar1000v)\b'
  command: display version
  output: 'Huawei Versatile Routing Platform|Huawei Technologies|HUAWEI TECH'
  in_config: ""
prompt:
  shape:
    - '^(?:HRP_[A-Z])?<([\w.:/@-]+)>'
    - '^(?:HRP_[A-Z])?\[[~*]?([\w.:/@-]+)\]'
  config: '\]$'
  # VRP 8 marks a view whose lines wait for a commit.
  candidate: '\[[~*]'
keys:
  redraw: "\x12"
  clear: "\x18"
no_paging: [screen-length 0 temporary]
questions: '\[Y\(yes\)/N\(no\).*\]: ?$'
# One board's save can fail after another's has succeeded.
errors: '(?i)^\s*(failed to save|save .* failed)'
notices:
  - '^Enter system view'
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
