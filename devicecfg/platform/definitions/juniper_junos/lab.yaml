lab:
  ansible: junipernetworks.junos.junos
