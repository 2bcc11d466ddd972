running:
  complete: []
  volatile: '^!(Command|Time|Running configuration last done|No configuration change)'
