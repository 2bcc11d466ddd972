# What every platform starts from. A platform's patterns are added to these; its other values replace them.
# The usual shapes of logins, pagers and questions come from package terminal/stream.
detect:
  command: show version
  in_config: "do "
keys:
  enter: "\r"
  clear: "\x15"
  # Ctrl-C does nothing on a terminal that controls no process, so the line is cleared as well.
  # It goes first because old VPCS sees a control key only at the start of what it reads.
  cancel: "\x03\x15"
  break: "\x03"
login:
  new_password: '(?i)\b(new|confirm|retype|repeat|re-?enter|verify)\b.*password.*[:>] ?$|^enter (the )?(enable secret|root-system \w+|password for "admin"): ?$'
  busy:
    - '(?i)(hit|press) .* to (stop|abort|interrupt|enter|boot|break).*(boot|menu|second|\d)'
    - '(?i)\b(auto-?boot\w*|boot\w*|automatically)\b.* in:? +\d+'
  boot_loaders: '(?i)^(boot|loader|grub( rescue)?|rommon ?#?\d* ?|u-boot|ipxe|uefi shell)> ?$|^(=>|switch:|Aboot#) ?$'
  dialogs:
    - {question: '\(Press .a. to accept\): ?$', reply: a}
    - {question: '(?i)(terminate|abort|stop) (auto.?install|auto.?config|power on auto|auto provision).*\? ?(\[.*\])?:? ?$', reply: "yes"}
    - {question: '(?i)(initial configuration|setup|set-up|configuration dialog|wizard|pre-configure).*\? ?[\[(].*[\])]:? ?$', reply: "no"}
    - {question: '(?i)change.*(password|now).*[\[(]y(es)?/no?[\])]:? ?$', reply: "n"}
logs:
  # Cisco style, with or without a sequence number and time; Huawei and Comware; syslog; the Linux kernel.
  - '(\d{6}: )?(RP/\S+:)?([*.]?(\d{4} )?[A-Z][a-z]{2} +\d+ (\d{4} )?\d\d:\d\d:\d\d[^%]{0,60}|\d\d:\d\d:\d\d(\.\d+)?: )?(%\$ VDC-\d+ %\$ )?%[A-Z][A-Z0-9_]*(-[A-Z0-9_]+)*-[0-7]-[A-Z0-9_]+ ?:'
  - '%?[A-Z][a-z]{2} +\d+ [\d: .+-]+ \S+ (%%\d\d)?[A-Z0-9_]+/[0-7]/[A-Za-z0-9_]+'
  - '[A-Z][a-z]{2} +\d+ \d\d:\d\d:\d\d(\.\d+)? +\S+ [\w./-]+(\[\d+\])?: |Message from syslogd@|Broadcast [Mm]essage from '
  - '\[ *\d+\.\d{6}\] '
  # Debug output has the time or the uptime, but no facility.
  - '(\d{6}: )?((RP|LC)/\S+:)?[*.]?(\d{4} )?[A-Z][a-z]{2} +\d+ (\d{4} )?\d\d:\d\d:\d\d((\.\d+)?( [A-Z]{2,5})? ?|\.\d{6} [\w-]+):( |$)'
log_tails: '^\s+\(.*\) at \d+:\d\d'
open_logs: '^Message from syslogd@.*\.\.\. ?$'
objections:
  # A message from the logging process has the time on nearly every device; one from the command itself has none.
  - '^%[A-Z][A-Z0-9_-]*-[0-4]-[A-Z0-9_]+ ?:'
  - '(?i)^%[A-Z][A-Z0-9_-]*-[5-7]-[A-Z0-9_]+ ?:.*\b(error|invalid|fail(s|ed|ure)?|cannot|unable)\b'
  - '(?i)%[A-Z][A-Z0-9_-]*-[0-7]-[A-Z0-9_]+ ?:.*\b((command|config\w*|policy)\b.* (rejected|ignored)|(not|cannot) (be )?(applied|attached|configured|supported)|(failed|unable) to (apply|attach|program|configure))\b'
events: '%([A-Z0-9_]+-)+[0-7]-(UPDOWN|CHANGED|ADJCHG|ADJCHANGE|NBRCHANGE|NBR_RESET|NOTIFICATION|ERRRCV|STATECHANGE|CONFIG_I|DUPLEX_MISMATCH|NATIVE_VLAN_MISMATCH|MACFLAP_NOTIF|IPACCESSLOG\w*|LOGIN_\w+|CPUHOG|IF_(UP|DOWN)\w*) ?:'
key_questions: '(?i)\[confirm\] ?$|\(Press .a. to accept\): ?$'
lookups: '^(?:Translating|Resolving) "([^"]+)"'
errors:
  - '(?i)^\s*%+ ?(\[\w+\] )?(invalid|unknown|unrecognized|incomplete|ambiguous|bad|error|wrong|too many|command (incomplete|authorization|rejected)|authorization|permission|access denied)'
  - '(?i)^\s*(error:|syntax error|unknown command|invalid (command|input)|command authorization failed|permission denied)'
unanswered:
  - '^\s*%'
  - '(?i)^ ?(\S.{0,80} )?(not (found|running|enabled|configured|active|started|initiali[sz]ed)|(does ?n.t|(does )?not) exists?|is (unknown|inactive))\b.{0,60}$'
  - '(?i)^ ?(\w+: )?(no such |(can.?t|cannot|could not|couldn.t|unable to) find |unknown (vrf|interface|instance)|no .{1,40} (process|instance|table for vrf)\b)'
  - '^\s*"warning": ?".*(is unknown|not (found|running|enabled))'
answered: '^% ?(Network|Subnet) not in table'
refusals:
  - '(?i)\b(errors?|invalid|fail(s|ed|ure)?|reject(ed)?|refused|denied|cannot|can.t|could ?n.t|unable|illegal|overlaps?|conflicts?|ignor(ed|ing)|bad|abort(ed)?)\b'
  - '(?i)\bnot (be )?(allowed|permitted|supported|applied|found|valid|accepted|configured|created|exist|added|changed|saved|removed|deleted|possible)'
  - '(?i)\b(unsupported|insufficient|truncat(ed|ing)|discard(ed|ing)|(has|have) no effect|(doesn|isn|won|wasn).t (exist|support|allow|be|take))'
  - '(?i)\b(does not (permit|allow|support|match)|(is|are) (still )?(in use|being used|referenced)|please (remove|delete|undo|unconfigure)|exceed(s|ed)?|out of range|mismatch(ed)?)\b'
remarks: '(?i)^\s*%? ?(warning|info|note|notice)\b'
reads: '(?i)^(show|ping6?|traceroute6?|trace|tracert)( |$)'
writes: '(?i)\|\s*(red\w*|tee|app\w*|save|file|request)\b|\s>>?\s*[\w/]+[:/.]|;\s*\w'
logouts: '(?i)^(exi?t?|q|qu|qui|quit|logo|logou|logout|logoff)$'
config:
  actions: '(?i)^((do|run|default|clear|reset|load|rollback|copy|rename|insert|edit|config|execute) |(exit\S*|quit|end|next|top|up)$|(crypto|ssh) key (gen|zero)|(rsa|dsa|ecc) local-key-pair|public-key local )'
  # A pasted running configuration starts with the last two.
  comments: '^([!#]|Building configuration\.\.\.$|Current configuration ?:( \d+ bytes)?$)'
