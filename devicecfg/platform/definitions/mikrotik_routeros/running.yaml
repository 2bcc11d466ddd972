running:
  command: /export terse
  # Nothing marks its end, but it says when it leaves something out.
  requires: '(?m)^#.* by RouterOS '
  every: '^(/[a-z]|\s)'
  incomplete: '(?m)^#? ?(error exporting|interrupted).*'
  volatile: '^#'
