name: diagnosis-vlans
topology:
  defaults: {template: FRR-docker, isis: {level: 2}}
  nodes: {"r[1-3]": {}, "sw[1-2]": {template: Ethernet switch}, "h[1-4]": {template: Linux}}
  links:
    - {chain: "r*"}
    - {endpoints: [r1, sw1], vlan: 10}
    - {endpoints: [r1, sw1], vlan: 20}
    - {endpoints: [sw1, sw2], trunk: [10, 20]}
    - {endpoints: [h1, sw1], vlan: 10}
    - {endpoints: [h2, sw2], vlan: 10}
    - {endpoints: [h3, sw2], vlan: 20}
    - [r3, h4]
