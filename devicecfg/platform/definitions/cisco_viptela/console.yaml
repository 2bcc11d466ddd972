aliases: [viptela, vedge]
detect:
  names: '(?i)viptela|\b(vedge\w*|vsmart|vmanage|vbond)\b'
prompt:
  shape: '^([\w.-]+)(?:\([^()]+\))?# '
  config: '\(config.*\)#'
  candidate: '\(config.*\)#'
keys:
  completes: true
setup: [complete-on-space false]
no_paging: [paginate false]
errors: '^\s*(Aborted:|-*\^$)'
notices: '^(Entering configuration mode|% No modifications to commit)'
config:
  enter: [config terminal]
  commit: [commit]
  committed: 'Commit complete|No modifications to commit'
  discard: [abort]
  leave: [end]
  enters: '^conf\w*( t\w*)?$'
  leaves: '^end$'
  commits: '^commit( (and-quit|comment|label)\b.*)?$'
  trials: '^commit confirmed\b'
  confirms: '^commit$'
