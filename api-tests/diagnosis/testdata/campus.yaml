name: diagnosis-campus
topology:
  defaults: {template: FRR-docker, ospf: {area: 0}}
  nodes: {"r[1-4]": {}, pc1: {template: VPCS}, "h[2-3]": {template: Linux}}
  links: [{ring: "r*"}, [r1, pc1], [r2, h2], [r3, h3]]
