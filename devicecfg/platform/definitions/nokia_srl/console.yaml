aliases: [srl, srlinux, sr_linux, nokia_srlinux]
detect:
  names: '(?i)\bsr[ _-]?linux\b'
  containers: '\bsr_cli\b'
  output: '(?s)Chassis Type.*Software Version'
prompt:
  shape: '^[A-D]:(?:[\w.-]+@)?([\w.-]+)# '
  header: '^--\{.*\}--\[.*\]--\s*$'
  config: '^--\{[^}]* candidate '
  candidate: '^--\{[^}]* candidate '
keys:
  completes: true
setup: [environment cli-engine type basic, environment complete-on-space false]
errors: '^\s*(\w+ error|Error)\b'
reads: '^(info|diff|tree)( |$)'
writes: '\s>'
config:
  # A private candidate outlives its session, so what an earlier one left is dropped first.
  enter: [enter candidate private, discard stay]
  commit: [commit stay]
  committed: 'All changes have been committed|Nothing to commit'
  discard: [discard now]
  leave: [discard now]
  abandon: [enter running]
  enters: '^enter candidate( private| exclusive)?$'
  leaves: '^enter running$'
  commits: '^commit (now|stay|save)\b'
  trials: '^commit confirmed( timeout \d+)?$'
  confirms: '^commit confirmed accept$'
  quotes: true
save:
  commands: [save startup]
  done: 'Saved current running configuration'
  saves: '^save startup$'
