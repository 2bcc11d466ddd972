like: linux
aliases: [lede, nethsecurity]
detect:
  names: '(?i)openwrt|\blede\b|nethsecurity'
reads: '^(uci( -[qXN])* (show|get|export|changes)|logread|ubus list|ifstatus \S+$)( |$)'
config:
  staged: '^uci (-q )?(set|add|add_list|del_list|delete|rename|reorder|batch|import)\b'
  # A commit writes the files, so it is also the save. reload_config restarts only the services whose files changed.
  commit: [uci commit && reload_config]
  discard: ['for name in $(ls /etc/config); do uci -q revert $name; done; true']
save:
  impossible: false
