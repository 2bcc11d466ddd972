running:
  # Commands can be printed only in configuration mode, and then of the candidate, so this is for reading and comparing.
  command: show config running
  requires: '(?m)^config \{$'
  complete: '(?m)^\}\s*\z'
  read_only: true
