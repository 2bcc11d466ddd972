like: scrapligo
aliases: [alcatel_sros, sros_classic]
detect:
  names: '(?i)alcatel 7750|\btimos\b|\bsros\b|nokia vsim'
reads: '^/?(admin display-config|info)( |$)'
config:
  # There is no mode to enter: the caller's own lines go down from "configure".
  quotes: true
save:
  commands: [/admin save]
  done: 'Completed'
  saves: '^/?admin save$'
