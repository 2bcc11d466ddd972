parse:
  textfsm_name: cisco_xr
