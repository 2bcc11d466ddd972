aliases: [vyatta_vyos, brocade_vyos, vyatta]
detect:
  names: '(?i)vyos|\b(vyatta|danos)\b'
  output: 'VyOS'
  in_config: "run "
prompt:
  shape: '^[\w.-]+@([\w.-]+)(?::\S*\$|#) '
  header: '^\[edit.*\]$'
  config: '# $'
  candidate: '# $'
keys:
  clear: "\x05\x15"
  # Starting a search and leaving it draws the line again; Ctrl-L would clear the screen of all who watch.
  redraw: "\x12\x05"
  literal: "\x16"
no_paging: [set terminal length 0]
widen: [set terminal width 511]
errors:
  - '^\s*(Configuration path: .* is not valid|(Set|Delete|Commit) failed|Incomplete command|Ambiguous command|Nothing to delete|Cannot exit)'
  - '^Configuration system temporarily locked'
notices:
  - '^\s*Configuration path: .* already exists'
  - '^(No configuration changes to commit|Saving configuration to|Done$|exit$)'
  - '^(commit-confirm will automatically|Initialized commit-confirm|(Reboot|Reload) timer stopped)'
  - '^Archiving config\.\.\.$'
  - '^WARNING: Interface "\S+" for \w+ NAT(66)? rule "\d+" does not( exist!)?$'
remarks: '^(\[ .* \]$|DEPRECATION WARNING: )'
misreads:
  # The command line is bash, which expands "pa$s" and redirects "a->b" without a word.
  - command: '^(set|delete) '
    form: '^([^''"$`;&|<>\\]|\\.|''[^'']*''|"([^"$`\\]|\\.|\$[ )|])*\$?"|\$( |$))*$'
    usage: a value that holds any of $ ` ; & | < > in single quotes, and close every quote
reads: '^(sho?|set terminal (length|width) \d+$)( |$)'
writes: '[`;&<>]|\$\('
pipes: '^(match|no-match|count|no-more|commands|json|strip-private|grep|head|tail)( |$)'
config:
  enter: [configure]
  commit: [commit]
  # Below the top level, "exit discard" only goes up.
  discard: [top, exit discard]
  leave: [top, exit]
  show_candidate: show | commands
  enters: '^conf(i(g\w*)?)?$'
  commits: '^commit( comment .*)?$'
  trials: '^commit-confirm\b'
  confirms: '^confirm$'
  answers:
    - {question: '^Proceed ?\? ?\[(Y/n|confirm)\]', reply: "y"}
save:
  commands: [save]
  in_config: true
  saves: '^save$'
