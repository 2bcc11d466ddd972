like: cisco_ios
aliases: [nxos, nx_os, cisco_n9kv]
detect:
  names: '(?i)\b(nx-?osv?|nexus\w*|n9kv|titanium)\b'
  output: 'Cisco Nexus Operating System|NX-OS'
prompt:
  deferred: []
levels: []
log_tails: []
keys:
  break: "\x03"
  redraw: "\x0c"
login:
  dialogs:
    - {question: '(?i)Abort .*Auto Provisioning.*skip.*: ?$', reply: skip}
    - {question: '(?i)(Abort .*Auto Provisioning|Skip POAP).*: ?$', reply: "yes"}
errors:
  - '^(Syntax error while parsing|Invalid (interface|range))'
  # It can share a line with the progress bar. "Copy complete" is no proof against it, as it comes before the write to disk.
  - '(^|\d%)Configuration update aborted'
misreads:
  - command: '(?i)^conf\w* (se|d)[\w-]*( |$)'
    usage: the lines without a session, which would be left uncommitted
notices:
  - '^(Warning: )?Edge [Pp]ort [Tt]ype \([Pp]ortfast\) (should only|has been configured)'
  - '^\S+ license not installed\. .* feature will be shut ?down after grace period'
  - &advice '^Please (note that spanning tree port type is changed|disable the ICMP.* redirects|save config and reload the system)'
remarks: *advice
writes: '\|\s*(email|sh|vsh|source|python)\b|\s>'
config:
  enters: '(?i)^configure$'
save:
  commands: [copy running-config startup-config]
  done: 'Copy complete'
