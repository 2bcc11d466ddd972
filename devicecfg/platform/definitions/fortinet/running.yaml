running:
  command: show
  replay: true
  volatile: '^#(conf_file_ver|config-version|buildno|global_vdom)'
  unstable: '^set \S+ ENC |^set private-key '
