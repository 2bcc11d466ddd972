running:
  permanent: '(?i)^(interface|line|vrf|user-interface) '
