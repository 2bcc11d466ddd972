running:
  command: admin show configuration full-context
  every: '^\s*/'
  requires: '(?m)^\s*/configure (\{ )?system '
  volatile: '^# (TiMOS|Generated|Last modified|Finished|Built|All rights|Commit ID|Configuration format)'
  negate:
    - {match: '^\s*(/configure .*?) (\{ \}|"[^"]*"|\S+)$', write: 'delete $1'}
  settings: '^\s*(/configure .*) (?:"[^"]*"|[^ }]+)$'
