# The community command line: config and show commands in a Linux shell.
like: linux
aliases: [sonic_vs, community_sonic, edgecore_sonic]
detect:
  names: '(?i)\bsonic(-vs)?\b|asternos'
reads: '^(sudo )?show '
save:
  impossible: false
  commands: [sudo config save -y]
  saves: '^(sudo )?config save -y$'
