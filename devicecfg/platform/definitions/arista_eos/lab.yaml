lab:
  ansible: arista.eos.eos
