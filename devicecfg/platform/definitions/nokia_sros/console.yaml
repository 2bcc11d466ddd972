# The model-driven command line.
like: scrapligo
aliases: [sros, sros_md, nokia_sros_md, srosmd]
detect:
  output: 'TiMOS-'
  in_config: "/"
prompt:
  # A mark for a changed baseline or candidate can come first, and newer releases put the mode inside the brackets.
  header: '^[!*]*(\(\w+\))?\[.*\]$'
  config: '^[!*]*(\((ex|pr|gl|ro)\)\[|\[(ex|pr|gl|ro):)'
  candidate: '^[!*]*(\((ex|pr|gl)\)\[|\[(ex|pr|gl):)'
keys:
  completes: true
notices: '^INFO: CLI #\d+: '
reads: '^(/?admin show|info)( |$)'
config:
  commit: [commit]
  discard: [exit all, discard]
  leave: [exit all, quit-config]
  enters: '^(edit-config|configure) (exclusive|private|global)$'
  leaves: '^quit-config$'
  commits: '^/?commit( comment .*)?$'
  trials: '^/?commit confirmed( \d+)?$'
  confirms: '^/?commit confirmed accept$'
  quotes: true
save:
  commands: [admin save]
  done: 'Completed'
  saves: '^/?admin save$'
