parse:
  textfsm_name: alcatel_sros
