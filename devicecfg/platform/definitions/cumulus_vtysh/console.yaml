# FRR's vtysh, started from the shell that the login gives.
like: frr
prompt:
  shape: '^[\w.-]+@([\w.-]+):[^$#]*[$#] '
levels:
  - {name: linux, pattern: '(?m)^[\w.-]+@[\w.-]+:[^$#]*[$#] '}
  - {name: exec, pattern: '(?m)^[\w.-]+> ', previous: linux, escalate: vtysh}
  - {name: privilege-exec, pattern: '(?m)^[\w.-]+# ', previous: exec, escalate: enable}
default_level: privilege-exec
