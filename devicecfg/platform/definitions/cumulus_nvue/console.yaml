like: linux
aliases: [nvue, nvidia_cumulus, cumulus]
detect:
  # NVUE is the command line from release 5 on.
  names: '(?i)\bcumulus\b.*[ -][5-9]\.\d'
reads: '^nv (show|config (show|diff|history|find))( |$)'
config:
  staged: '^nv (set|unset|config (patch|replace))\b'
  commit: [nv config apply --assume-yes]
  discard: [nv config detach]
  commits: '^nv config apply\b'
  trials: '^nv config apply .*--confirm( |$)'
save:
  impossible: false
  commands: [nv config save]
  saves: '^nv config save$'
