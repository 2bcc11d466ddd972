lab:
  ansible: vyos.vyos.vyos
