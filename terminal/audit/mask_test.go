package audit

import (
	"strings"
	"testing"
)

func TestSecretsAreMasked(t *testing.T) {
	for _, line := range []string{
		"snmp-server user ops admins v3 auth sha s3cret priv aes 128 s3cret",
		"snmp-server host 192.0.2.1 version 2c s3cret",
		"snmp-agent usm-user v3 ops authentication-mode sha s3cret",
		" standby 1 authentication s3cret",
		" vrrp 1 authentication text s3cret",
		" glbp 1 authentication text s3cret",
		"  authentication s3cret",
		" ip nhrp authentication s3cret",
		" ospf authentication-mode simple plain s3cret",
		"set auth-pwd s3cret",
		"set priv-pwd s3cret",
		"copy running-config ftp://ops:s3cret@192.0.2.1/r1.cfg",
		" path scp://ops:a@s3cret@192.0.2.1/$h",
		"curl -u ops:s3cret https://192.0.2.1",
		"echo root:s3cret | chpasswd",
		"usermod -p '$6$salt$s3cret' ops",
		`{"PreSharedKey": "s3cret"}`,
		"/interface wireless security-profiles add wpa2-pre-shared-key=s3cret",
	} {
		for _, masked := range []string{maskCredentials(line), maskCredentials("hostname r1\n" + line + "\nend"), maskQuoted(`line "` + strings.ReplaceAll(line, `"`, `\"`) + `" failed`)} {
			if strings.Contains(masked, "s3cret") {
				t.Errorf("%q keeps its secret", masked)
			}
		}
	}
}

func TestOtherLinesAreKept(t *testing.T) {
	for _, line := range []string{
		"aaa authentication login default local", "ip ospf authentication message-digest", "snmp-server location rack 4",
		"copy running-config tftp://192.0.2.1:69/r1.cfg", "show ip route | include 10.0", "passive-interface eth0", "keepalive 10",
	} {
		if masked := maskCredentials(line); masked != line {
			t.Errorf("%q became %q", line, masked)
		}
	}
}
