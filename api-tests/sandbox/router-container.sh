#!/bin/busybox sh
# Process 1 of an FRR container: start the daemons, load the saved configuration, then keep vtysh on the console.
chown -R frr:frr /etc/frr /var/run/frr /var/lib/frr
sysctl -qw net.ipv4.ip_forward=1 net.ipv6.conf.all.forwarding=1
# OSPF joins two groups on each interface, and the usual limit is 20 in all.
sysctl -qw net.ipv4.igmp_max_memberships=1024
ulimit -n 1024 # Each daemon sets memory aside for as many files as it may open.

for daemon in /daemons/*/*; do "$daemon" --daemon --vty_port 0 >/dev/null 2>&1; done
[ -s /etc/frr/frr.conf ] && vtysh --boot >/dev/null
trap : INT
while :; do vtysh; done
