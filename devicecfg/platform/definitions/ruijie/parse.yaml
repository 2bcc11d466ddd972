parse:
  textfsm_name: ruijie_os
