running:
  command: show running-config
  complete: '(?m)^end$'
  volatile: '^(Preparing to Display|# [A-Z][a-z]{2} [A-Z][a-z]{2} +\d+ \d\d:|config terminal$|end$)'
  # Its sections are not indented, and its order matters.
  replay: true
