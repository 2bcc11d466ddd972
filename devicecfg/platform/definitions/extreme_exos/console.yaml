aliases: [exos, xos, extreme, extremexos, switch_engine]
detect:
  names: '(?i)\bexos\b|extremexos|switch ?engine'
  output: 'ExtremeXOS|Extreme Networks Switch Engine'
  in_config: ""
prompt:
  # A star marks unsaved changes, and the number counts the commands.
  shape: '^ ?(?:\* )?(?:\([\w -]+\) )?(?:Slot-\d+ (?:VPEX )?)?([\w.~-]+?)(?::\d+)?\.\d+ [#>] '
login:
  dialogs:
    # The questions of a first login; q keeps every default.
    - {question: '\[[yY]/[nN]/q\]:? ?$', reply: "q"}
no_paging: [disable clipaging]
errors: '^\s*%% '
save:
  commands: [save configuration]
  done: 'Configuration saved|done!'
  saves: '^save( conf\w*( (primary|secondary))?)?$'
  answers:
    - {question: 'Do you want to save configuration to', reply: "y"}
