running:
  command: show
  replay: true
  volatile: '^#(conf_file_ver|config-version|buildno|global_vdom)'
  unstable: '^set \S+ ENC |^set private-key '
  complete: '(?m)^end\s*\z'
  requires: '(?m)^#config-version='
  closers: '^(next|end)$'
  exit: end
  sections: ['^config ', {in: '^config ', match: '^edit '}, {in: '^edit ', match: '^config '}]
  spellings: {match: '^(edit|set \S+) "([^" ]+)"$', write: '$1 $2'}
  settings: '^set (\S+) '
  # Enough to undo a push. A restore replays the whole text, and removes nothing.
  negate:
    - {match: '^set (\S+)', write: 'unset $1'}
    - {match: '^edit (.*)', write: 'delete $1'}
