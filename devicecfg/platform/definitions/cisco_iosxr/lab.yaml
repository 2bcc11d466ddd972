lab:
  ansible: cisco.iosxr.iosxr
  # Nothing is printed for an interface that is up, and a new router's interfaces are down.
  unsaid:
    - {section: '^interface \S*(Ethernet|Serial|GigE)', unless: 'shutdown$', line: no shutdown}
