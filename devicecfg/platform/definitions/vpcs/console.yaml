aliases: [gns3_vpcs]
detect:
  output: 'Virtual PC Simulator'
prompt:
  shape: '^([^\s<>]+)> '
keys:
  clear: "\x03"
  cancel: "\x03"
  no_signals: true
  late_editor: true
  # A longer line overruns its buffer and can end the node.
  longest_line: 120
login:
  no_countdown: true
  busy: '^(Checking for duplicate address|Executing the startup file)'
errors:
  - '^(Bad command|Invalid|Incomplete command|Cannot resolve|Can.t find|Unknown|Hostname is too long|not same subnet)'
  - 'is being used by MAC|Address not changed'
notices:
  - '^Checking for duplicate address'
  - '^\S+ ?: [0-9a-fA-F.:/]+( |$)'
  - '^D+O*R*A IP '
  - '^IPv[46] address/mask, gateway, DNS, and DHCP cleared|^IPv6 address/mask and router link-layer address cleared'
  - '^(Saving startup configuration|\.* *done$)'
  - '^(GLOBAL SCOPE|ROUTER LINK-LAYER) +:'
misreads:
  # It sets 10.1.0.2 for 10.1.2 and /24 for /33, and a mask with a gap ends the node.
  - command: '^ip \d+(\.|$| )[^:]*$'
    form: "^ip [1-9]\\d*(\\.(0|[1-9]\\d*)){3}(\
      ( |/| /)(3[0-2]|[12]\\d|[1-9])|\
      ( |/| /)255\\.(255\\.255\\.(0|128|192|224|240|248|252|254|255)|255\\.(0|128|192|224|240|248|252|254)\\.0|(0|128|192|224|240|248|252|254)\\.0\\.0)|\
      ( gateway)? (1?\\d?\\d|2[0-2]\\d)(\\.(0|[1-9]\\d*)){3}){0,2}$"
    usage: ip ADDRESS/LENGTH GATEWAY, with four numbers in each address, no leading zeros, and a length of 1 to 32 or a netmask
reads: '^(sho?|arp|version|history|help)( |$)'
# VPCS takes any prefix of a command, and these end the node or its console.
logouts: '^(q|qu|qui|quit|di|dis|disc\w*)( |$)'
config:
  never_silent: '^ip (\d+\.|dhcp)'
save:
  commands: [save]
  done: 'done'
  saves: '^save( \S+)?$'
