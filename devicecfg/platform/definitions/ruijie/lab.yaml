lab:
  ansible: ""
