aliases: [juniper, junos, vmx, vsrx, vqfx]
detect:
  names: '(?i)\b(juniper|v?junos\w*|vmx|vsrx\d?|vqfx)\b'
  not_names: '(?i)\b(vfpc?|pfe|cosim)\b'
  output: 'JUNOS|Junos:'
  in_config: "run "
  shell: '^root@.*(%| #) $'
  in_shell: "cli "
prompt:
  shape:
    - '^[\w.-]+(?:@([\w.-]+)[>#] ?|@?[>#] )'
    - '^root@([\w.-]*)(?::\S*)? ?[%#] '
  header: '^(\{[\w:-]+\})?\[edit.*\]$|^\{(master|backup|primary|secondary|line)[\w:-]*\}$|^# commit confirmed will be rolled back in '
  config: '(?m)^[\w@.-]+# ?$'
  candidate: '(?m)^[\w@.-]+# ?$'
  # The root user lands in a shell.
  unprivileged: '% $|:\S* ?# $'
keys:
  redraw: "\x0c"
  completes: true
enable: cli
setup: [set cli complete-on-space off]
no_paging: [set cli screen-length 0]
widen: [set cli screen-width 511]
errors: '^\s*(.* is ambiguous|missing argument|No valid completions|invalid (value|ip address|interface))'
notices: '^(load complete|configuration check succeeds|warning: statement not found(: .*)?)$'
reads: '^(sho?|file (list|show|compare)|set cli screen-(length|width))( |$)'
config:
  # A private candidate holds only our lines, and is refused while the shared one has someone else's.
  enter: [configure private]
  commit: [top, commit]
  committed: 'commit complete'
  discard: [top, rollback 0]
  leave: [exit configuration-mode]
  abandon: [exit configuration-mode]
  enters: '^(configure( private| exclusive)?|edit)$'
  show_candidate: show | display set relative
  execs: '^set (cli|date) '
  leaves: '^(exit|quit) configuration-mode$'
  commits: '^commit( (and-quit|comment|full|synchronize)\b.*)?$'
  trials: '^commit( (and-quit|full|synchronize|comment ("[^"]*"|\S+)))* con(f\w*)?\b'
  confirms: '^commit( (and-quit|comment|full|synchronize|check)\b.*)?$'
  answers:
    - {question: '(Exit with|Discard) uncommitted changes', reply: "yes"}
