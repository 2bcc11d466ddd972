like: scrapligo
aliases: [aruba_os, aosw]
prompt:
  # From ArubaOS 8 on, the node of the configuration hierarchy follows the name.
  shape: '^\(([\w:.@ -]+)\) [*^]*(?:\[[\w/:-]+\] )?(?:\([^()]+\) ?)?[#>]'
  config: '[\])] \([^()]+\) ?#'
errors: '^\s*(% ?)?Parse error'
config:
  enter: [configure terminal]
  leave: [end]
save:
  commands: [write memory]
  done: '(?i)Configuration Saved'
  saves: '^wr\w* m\w*$'
