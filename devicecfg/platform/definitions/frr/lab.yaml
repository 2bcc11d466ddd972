lab:
  ansible: frr.frr.frr
