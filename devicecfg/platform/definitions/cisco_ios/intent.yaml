intent:
  role: router
  supports: [ipv6, dhcp, loopback, routes, mtu, subinterfaces, ospf, isis, isis_default, bgp]
  loopback: Loopback0
  interfaces:
    # IOU, IOL and Dynamips
    - {match: '^(Ethernet|FastEthernet|GigabitEthernet|Serial|POS|ATM)\d+/\d+$', write: '$0'}
    - {match: '^[Ee]t?h?(\d+/\d+)$', write: 'Ethernet$1'}
    # IOSv and IOS XE
    - {match: '^Gi?(?:gabitEthernet)?(\d[\d/]*)$', write: 'GigabitEthernet$1'}
    - {write: 'GigabitEthernet0/{adapter}'}
  ports:
    - {template: '(?i)\bio[ul]\b', port_name_format: 'Ethernet{1}/{0}', port_segment_size: 4}
    - {template: '(?i)dynamips|\bc(1700|26\d\d|36\d\d|37\d\d|7200)\b', port_name_format: 'FastEthernet{1}/{0}', port_segment_size: 2}
    - {template: '(?i)csr|c8000|cat(alyst)? ?8|xe\b', port_name_format: 'Gi{port1}'}
    - {port_name_format: 'Gi0/{0}'}
