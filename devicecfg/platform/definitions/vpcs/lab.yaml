lab:
  blank: '^clear ip\s*$'
  address: '^ip (dhcp|[\d.]+/\d+)(?: ([\d.]+))?\s*$'
