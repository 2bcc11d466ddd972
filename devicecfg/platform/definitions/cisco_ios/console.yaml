aliases: [ios, iosxe, ios_xe, iou, iol, cisco_xe, cisco_iosxe, cisco_iol, cisco_iou]
detect:
  names: '(?i)\b(iosv|iosvl2|vios|vios_l2|iou|iol|csr1000v|c8000v|cat(alyst)? ?[89]\d*[kv]|ios[ -]?xe|c(1700|2600|2691|3600|3725|3745|7200))\b'
  output: 'Cisco IOS Software|Cisco IOS[ -]XE Software|Cisco Internetwork Operating System'
prompt:
  # The name can be missing or hold brackets of its own, and a long prompt can be cut inside the mode.
  shape:
    - '^(?:([\pL\pN_\[][^\s#>(]*)(?:(?:\(.*?\))?[#>]|\([a-z][^\s#)]*#)|\(.*?\)#)'
    - '^(?:(\w[\w .-]*\w)(?:\(.*?\))?[#>]|#)$'
  config: '\([a-z].*#'
  deferred: '\((config-)?vlan\)#'
  unprivileged: '>\s*$'
keys:
  cancel: "\x15\x03"
  break: "\x1e"
  redraw: "\x12"
  literal: "\x16"
enable: enable
levels:
  - {name: vlan-database, pattern: '^\S*\(vlan\)# ?$', previous: privilege-exec, escalate: vlan database, deescalate: exit, abandon: abort}
  - {name: tclsh, pattern: '^\S*\(tcl\)# ?$', previous: privilege-exec, escalate: tclsh, deescalate: tclquit}
logs: '(\d\d:\d\d:\d\d(\.\d+)?|\d+[dw]\d\d?[hd]): [A-Z%]|%Error opening tftp://255\.255\.255\.255/|^ ?-(Traceback|Process)= '
log_tails: '^(\t| {3,})[^ ^]|^(Pool:|Alternate Pool:|Cisco IOS Software|Technical Support:|Copyright \(c\)|Compiled )'
no_paging: [terminal length 0]
widen: [terminal width 511]
errors: '^% ?(Type "|Unknown command or computer name|Failed to )'
notices:
  - '^Enter configuration commands'
  - '^% ?Access VLAN does not exist\. Creating'
  - '^% ?Voice VLAN does not exist\. Creating'
  - '^Creating a port-channel interface'
  - '^% ?Warning: (portfast should only|use /31 mask|this command enables portfast)'
  - '^% ?Portfast (has been|will be) configured'
  - '^(% ?OSPF: )?(Reload or use "clear|Reference bandwidth is changed)'
  - '^(The name for the keys|% The key modulus size|% Generating \d+ bit|% You already have RSA keys|% They will be replaced|\[OK\])'
  - '^Please create RSA keys'
  - '^% ?Interface \S+ IPv[46] disabled and address\(es\) removed'
  - '^% ?Login disabled on line'
  - '^% ?Applying VLAN changes may take'
  - '^(Setting device to VTP|Device mode already VTP|Changing VTP domain name|Domain name already set|Setting device VTP password|Setting device VLAN database password)'
  - '^Interface \S+ set to default configuration'
  - '^% ?Not all config may be removed'
  - '^% ?Default route without gateway, if not a point-to-point interface'
  - '^% ?(Interface \S+ IP(v[46])? address .*removed due to|IP(v[46])?( and IPv6)? addresses from all interfaces in VRF)'
  - '^Building configuration'
  - '^(VLAN \d+ (added|modified):|Deleting VLAN \d+|APPLY completed\.|(Exiting|Aborting)\.+$)'
  - '^% ?Warning: It is recommended to configure VLAN from config mode'
  - '^(Choose the size of the key modulus|Generating RSA keys|% ?Generating crypto RSA keys in background)'
  - '(?i)^ ?WARNING: Command has been added to the configuration using a type \d password'
  - '^Translating "[^"]+"\.\.\.domain server .*\[OK\]'
  - '^(switchport mode will be set to access|spanning-tree portfast will be enabled|channel group will be disabled)'
  - '^(VTP version is already|Password already set to|Pruning (already )?switched)'
  - '^(If the interface doesn.t support baby giant|IKEv2 profile MUST have)'
  - '(?i)^\s*%? ?warning: "?ip(v6)? multicast-routing\b.* is not configured'
  - '^\s*IP Multicast packets will not be forwarded'
remarks: '^If the interface doesn.t support baby giant'
# "sh" alone is "shutdown".
reads: '(?i)^(sho? \S+|dir|more|pwd|term\w* (len|wid)\w*)( |$)'
config:
  enter: [configure terminal]
  leave: [end]
  enters: '(?i)^conf\w*( t\w*)?$'
  leaves: '(?i)^(end|\^Z)$'
  execs: '(?i)^(vlan da\w*$|(clock|calendar) set |term\w* |clear |(no )?debug |und\w* all$|tclsh$)'
  replies:
    - {command: '(?i)^cry\w* key gen\w*( rsa)?( general-keys| usage-keys)?$', question: 'How many bits in the modulus', form: '^\d{3,4}$'}
  blocks:
    - start: '(?i)^banner (?:(?:motd|login|exec|incoming|slip-ppp|prompt-timeout|config-save) +)?(\^C|\S)'
    - {start: '^certificate (self-signed |ca |rollover )*[0-9A-Fa-f]+$', end: '^\s*quit\s*$'}
    - {start: '^macro name ', end: '^\s*@\s*$'}
save:
  commands: [write memory]
  done: '\[OK\]|bytes copied'
  saves: '(?i)^(do )?(wr\w*( m\w*)?|cop?y? (system:)?r[\w-]* (nvram:)?s[\w-]*)$'
  answers:
    - {question: 'Destination filename \[startup-config\]|Overwrite the previous NVRAM', reply: ""}
