like: cisco_ios
aliases: [ruijie_os, ruijie_rgos, rgos, gns3_ruijie]
detect:
  names: '(?i)ruijie|\brgos\b'
  output: 'Ruijie|RGOS'
keys:
  break: "\x03"
  redraw: ""
widen: [terminal width 256]
save:
  commands: [write]
