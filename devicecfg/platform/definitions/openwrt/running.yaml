running:
  # A list is printed on one line and cannot be set from it, so this is for reading and comparing.
  command: "uci export && echo '# end'"
  requires: []
  every: '^\s*(package|config|option|list) '
  read_only: true
