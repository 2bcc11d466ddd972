aliases: [frrouting, vtysh, quagga]
detect:
  names: '(?i)\bfrr|quagga'
  containers: ['\bvtysh$', '^gns3/frr\b\S* (\S*/docker-start)?$']
  output: 'FRRouting|Quagga'
prompt:
  # After "no hostname" the name is "(null)".
  shape: '^([\w.-]+|\(null\))(?:\(.*?\))?[#>] '
  config: '.\(.*\)#'
  unprivileged: '> $'
keys:
  clear: "\x05\x15"
  cancel: "\x03\x05\x15"
  # Starting a search and leaving it draws the line again; Ctrl-L would clear the screen of all who watch.
  redraw: "\x12\x05"
  literal: "\x16"
  ignores_nul: true
enable: enable
no_paging: [terminal length 0]
logs: '\d{4}[/-]\d\d[/-]\d\d \d\d:\d\d:\d\d(\.\d+)? (\[?[A-Za-z0-9]+\]?:? )*(\[[0-9A-Z]{5}-[0-9A-Z]{5}\]|[A-Z0-9]+: )'
errors: '^\w+ is not running'
notices:
  - '^For this router-id change to take effect'
  - '^% ?OSPF: Reference bandwidth is changed'
  - '^Graceful restart configuration changed'
  - '^% Warning: .* will take effect'
  # The line is kept. A running configuration itself lists route maps after their use.
  - '^The route-map .* does not exist\.$'
  - '^Static Route to \S+ not installed currently because dependent config'
  - '^(This command is deprecated, because it is not VRF-aware|Please, use ".*" on an interface instead)'
  - '^There is already same aggregate network\.$'
  - '^(Can.t backup old configuration file|File permissions and ownership may be incorrect)'
  - '^% "log monitor" is deprecated and does nothing'
misreads:
  - command: '\| '
    form: '^(do )?(sho?w?|list|find) '
    usage: it without "| ", which starts an output filter and cuts the line there
  - command: '^ip ospf (authentication-key \S{9}|message-digest-key \d+ md5 \S{17})'
    usage: a key of at most 8 characters, or 16 with md5, since the rest would be cut off
  # It takes a mistyped next hop for an interface, and ends a netmask at its first gap.
  - command: '^ip route [\d.]+(/\d+)? .'
    form: "^ip route [\\d.]+(/\\d+| (\
      255\\.255\\.255\\.(128|192|224|240|248|252|254|255)|255\\.255\\.(128|192|224|240|248|252|254|255)\\.0|\
      255\\.(128|192|224|240|248|252|254|255)\\.0\\.0|(0|128|192|224|240|248|252|254|255)\\.0\\.0\\.0))\
      ( (25[0-5]|2[0-4]\\d|1?\\d?\\d)(\\.(25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}| [\\d/]+| \\S*[^\\d./ ]\\S*)*$"
    usage: ip route PREFIX/LENGTH NEXT-HOP, with a valid address or an interface as the next hop
reads: '^(sho?|terminal (length|paginate)|list|find)\b'
config:
  enter: [configure terminal]
  leave: [end]
  enters: '^(conf\w*( t\w*)?|(sudo )?vtysh)$'
  execs: '^(term\w* |clear )'
  leaves: '^end$'
  repeats: '^(ip(?:v6)? prefix-list \S+) seq (\d+) ((?:permit|deny) .*)$'
save:
  commands: [write memory]
  done: '\[OK\]|[Cc]onfiguration saved to'
  saves: '^(do )?(wr\w*( (m\w*|file))?|copy run\S* start\S*)$'
