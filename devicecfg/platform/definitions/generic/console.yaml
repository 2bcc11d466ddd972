# For a device that no other platform describes.
aliases: [generic_termserver, terminal_server]
unjudged: >-
  the platform is generic: only the usual wordings of errors are known, no mode is entered or left for you, and nothing is committed
prompt:
  learn: true
keys:
  clear: ""
reads: '(?i)^(display|get|info)( |$)'
save:
  impossible: true
