lab:
  ansible: community.routeros.routeros
