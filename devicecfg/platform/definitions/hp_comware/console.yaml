like: huawei_vrp
aliases: [comware, h3c_comware, h3c]
detect:
  names: '(?i)comware|\b(h3c|vsr100[01])\b'
  output: 'Comware'
prompt:
  shape:
    - '^RBM_[A-Z]<([\w.:/@-]+)>'
    - '^RBM_[A-Z]\[([\w.:/@-]+)\]'
no_paging: [screen-length disable]
notices:
  - '^System View: return to User View'
  - '^\s*(New local user added|Configuring \S+ done|Please wait\.+ Done)\.$'
reads: '(?i)^screen-length disable$'
config:
  commit: []
  discard: []
  commits: []
  trials: []
  confirms: []
  blocks:
    - start: '^header (?:login|shell|motd|legal|incoming) +(\S)'
save:
  commands: [save force]
  saves: '(?i)^save( safely)?( main)?( force)?$'
  answers:
    - {question: 'written to the device\. Are you sure\? \[Y/N\]|\.cfg exists, overwrite\? \[Y/N\]', reply: "y"}
    - {question: 'filename unchanged, press the enter key\): ?$', reply: ""}
