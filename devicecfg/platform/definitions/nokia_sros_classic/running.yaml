running:
  command: /admin display-config
  complete: '(?m)^# Finished '
  volatile: '^(# (TiMOS|Generated|Finished|Built|All rights)|echo ")'
  replay: true
