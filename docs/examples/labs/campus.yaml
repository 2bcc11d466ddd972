name: campus
topology:
  defaults: {template: FRR, ospf: {area: 0}, bgp: {asn: 65000}}
  nodes: {"r[1-4]": {}, "pc[1-2]": {template: VPCS}}
  links: [{ring: "r*"}, [r1, pc1], [r3, pc2]]
tests: [{healthy: {}, within: 60s}]
