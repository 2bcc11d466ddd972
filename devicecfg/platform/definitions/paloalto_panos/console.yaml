like: scrapligo
aliases: [panos, paloalto, palo_alto_panos]
unjudged: the candidate is shared, so a commit includes other administrators' changes, and the lines before a failed one stay in it
detect:
  names: '(?i)\bpa-vm\b|pan-?os|palo ?alto'
  command: show system info
  output: '(?s)model: (PA-|Panorama|M-\d).*sw-version:'
  in_config: "run "
prompt:
  header: '^\[edit.*\]\s*$'
  candidate: '# ?$'
keys:
  completes: true
errors: '^\s*(Invalid syntax|Server error|Commit failed|Validation Error)'
notices: '^(Entering configuration mode|Exiting configuration mode|There are no changes to commit|Configuration committed successfully|Commit job \d+ is in progress|[.\d%]+$)'
config:
  # "revert config" would drop other administrators' changes too, so a failure only leaves.
  commit: [commit]
  committed: 'Configuration committed successfully|There are no changes to commit'
  discard: [top, exit]
  leave: [top, exit]
  commits: '^commit\b'
  quotes: true
