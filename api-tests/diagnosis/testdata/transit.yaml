name: diagnosis-transit
addressing: {ipv6: true}
topology:
  defaults: {template: FRR-docker}
  nodes:
    west: {bgp: {asn: 65001}}
    east: {bgp: {asn: 65002}}
    "pe[1-2]": {ospf: {area: 0}, bgp: {asn: 65000}}
    rr: {ospf: {area: 0}, bgp: {asn: 65000, reflector: true}}
    "h[1-2]": {template: Linux}
  links: [[west, pe1], [pe1, rr], [rr, pe2], [pe2, east], [west, h1], [east, h2]]
