name: fabric
topology:
  defaults: {template: FRR-docker, bgp: {asn: auto}}
  nodes: {"spine[1-4]": {}, "leaf[1-32]": {}, "host[1-32]": {template: Linux}}
  links:
    - ["spine*", "leaf*"]
    - {pair: ["leaf*", "host*"]}
tests: [{healthy: {}, within: 5m}]
