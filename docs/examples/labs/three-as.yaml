# A campus with two OSPF areas, a route reflector and two VLANs, which reaches a branch through an IS-IS provider.
name: three-as
addressing: {ipv6: true}
topology:
  defaults: {template: FRR-docker, ospf: {area: 0}, bgp: {asn: 65001}}
  nodes:
    core: {bgp: {reflector: true}}
    edge: {}
    access: {ospf: {area: 1}}
    isp[1-2]: {ospf: false, isis: true, bgp: {asn: 65002}}
    branch: {ospf: false, bgp: {asn: 65003}}
    sw[1-2]: {template: Ethernet switch}
    pc[1-2]: {template: VPCS}
    server: {template: Linux}
  links:
    - chain: [access, core, edge, isp1, isp2, branch, pc2]
    - {endpoints: [sw1, sw2], trunk: [10, 20]}
    - {endpoints: [access, sw1], vlan: 10}
    - {endpoints: [access, sw1], vlan: 20}
    - {endpoints: [pc1, sw2], vlan: 10}
    - {endpoints: [server, sw2], vlan: 20}
tests: [{healthy: {}, within: 90s}]
