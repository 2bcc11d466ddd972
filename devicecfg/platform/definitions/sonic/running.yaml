running:
  # The configuration database as JSON, for reading and comparing.
  command: "show runningconfiguration all && echo '# end'"
  requires: []
  every: []
  read_only: true
