aliases: [shell, bash, alpine, debian, ubuntu, cumulus_linux]
detect:
  names: '(?i)\b(alpine|debian|ubuntu|centos|fedora|rocky|almalinux|kali|openwrt|tinycore|microcore|cumulus|bird|ipfire|infix|vpp|openvswitch|ovs-snmp)\b'
  containers: '^gns3/(openvswitch|ovs-snmp)\S* $'
  command: uname -s
  output: '(?m)^Linux$'
prompt:
  shape:
    - '^\[[\w.-]+@([\w.-]+) [^\]]*\][$#] '
    - '^(?:[\w.-]+@)?([\w.-]+):[^$#]*[$#] '
    - '^([\w.@-]+)[$#] '
    - '^(?:[~/]\S* ?)?[$#] '
keys:
  clear: "\x05\x15"
  # Starting a search and leaving it draws the line again; Ctrl-L would clear the screen of all who watch.
  redraw: "\x12\x05"
widen: [stty cols 511]
# Output proves nothing in a shell, so each line is judged by its exit status.
status: echo $?
errors: []
# The shell is waiting for the rest of a command.
questions: '^> $'
reads:
  - '^(cat|ls|head|tail|grep|wc|uname|uptime|df|free|ps|id|whoami|pwd|echo|netstat|nslookup|dig|host|tracepath|lsmod)( |$)'
  - '^(ip|bridge)( -[46a-z]+)* [a-z]+( (show|sh|list|ls|get)( .*)?)?( ?\|.*)?$'
  - '^(hostname|date|dmesg|ifconfig( -a| [\w.]+)?|(route|arp)( -[an]+)*|ss( -[tulnpaxsie46]+)*)( ?\|.*)?$'
  - '^(nv (show|config (show|diff|history))|net show|uci( -[qXN])* (show|get|export|changes)|logread)( |$)'
  - '^vtysh -c ("show [^"]*"|''show [^'']*'')( ?\|.*)?$'
writes: '[`;&<>]|\$\(|^(ip|bridge) (.* )?-b(a\w*)? '
pipes: '^(grep|head|tail|wc|cut|tr|sort( -[nrukh0-9]+)*$|uniq( -c)?$)( |$)'
config:
  quotes: true
  blocks:
    - start: '(?:^|[^<])<<-? *["'']?(\w+)'
save:
  impossible: true
