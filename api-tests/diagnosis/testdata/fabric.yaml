name: diagnosis-fabric
topology:
  defaults: {template: FRR-docker, bgp: {asn: auto}}
  nodes: {"spine[1-2]": {}, "leaf[1-3]": {}, "h[1-3]": {template: Linux}}
  links: [["spine*", "leaf*"], [leaf1, h1], [leaf2, h2], [leaf3, h3]]
