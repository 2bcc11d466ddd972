package inventory

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/templates"
)

// write stores files given as "-- name --" and their text, and returns the path of the first.
func write(t *testing.T, files string) string {
	t.Helper()
	archive, dir := txtar.Parse([]byte(files)), t.TempDir()
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, archive.Files[0].Name)
}

func TestHowEachToolSaysWhereADeviceIs(t *testing.T) {
	t.Setenv("NET_USER", "ops")
	t.Setenv("CLOUD_TOKEN", "x")
	for _, test := range [][2]string{
		{"-- a.csv --\nhost,ip,username,device_type,port\nr1,192.0.2.1,u,cisco_ios,2222.0", "r1|ssh -l u -p 2222 192.0.2.1|cisco_ios|u::|[]"},
		{"-- a.csv --\nname,host,ip\nr1,r1.example.net,10.0.0.1/24", "r1|ssh r1.example.net||::|[]"},
		{
			"-- a.txt --\ndevice_type;ip;port;password;secret\ncisco_ios_telnet;192.0.2.9;2001;p;e\nautodetect;192.0.2.9;23;;",
			"192.0.2.9:2001|telnet 192.0.2.9 2001|cisco_ios_telnet|:p:e|[] 192.0.2.9:23|telnet 192.0.2.9 23||::|[]",
		},
		{
			"-- netbox.csv --\nName,Status,Site,Role,Device Type,Platform,IP Address\nsw1,Active,Oslo,Access,C9200,Cisco IOS,192.0.2.1/24\npp1,Active,Oslo,Panel,24p,,",
			"sw1|ssh 192.0.2.1|Cisco IOS|::|[Access Oslo] pp1|||::|[Panel Oslo]|it has no address",
		},
		{"-- a.csv --\nname,connect,username,password\nr1,ssh -J j@h r1,u,p\nr2,ssh a@r2,u,", "r1|ssh -l u -J j@h r1||u:p:|[] r2|ssh a@r2||u::|[]"},
		{"-- a.csv --\nname,connect,secret\nr1,ssh r1,for-radius", "r1|ssh r1||::|[]"},
		{"-- a.csv --\nhost,ssh_config_file\nr1,jump.conf\nr1,jump.conf\nr2,~/.ssh/config", "r1|ssh -F jump.conf r1||::|[] r2|ssh r2||::|[]"},
		{"-- a.csv --\n# name, ip, port\nSite,Oslo,IP,10.0.0.0/8\n#,name,ip\n1,r1,192.0.2.1", "r1|ssh 192.0.2.1||::|[]"},
		{"-- hosts --\n# name, ip, port\n[g]\nr1 roles=a,host,b", "r1|ssh r1||::|[g]"},
		{"-- .netmiko.yml --\nr1: {host: '2001:db8::1', device_type: juniper, key_file: my key}\ncore: [r1]", "r1|ssh -i 'my key' 2001:db8::1|juniper|::|[core]"},
		{"-- a.json --\n{\"routers\": [{\"ip\": \"192.0.2.1\", \"password\": 123}]}", "192.0.2.1|ssh 192.0.2.1||:123:|[routers]"},
		{
			"-- hosts --\nr1 ansible_host={{h}} h=192.0.2.1 ansible_user=\"{{lookup('env','NET_USER')}}\" ansible_ssh_pass=p ansible_become_password=e " +
				"ansible_network_os=ios ansible_ssh_common_args='-J jump' ansible_host_key_checking=no",
			"r1|ssh -l ops -o StrictHostKeyChecking=no -J jump 192.0.2.1|ios|ops:p:e|[ungrouped]",
		},
		{"-- hosts --\nr1 ansible_password=\"{{lookup('env','CLOUD_TOKEN')}}\"", "r1|ssh r1||::|[ungrouped]|its ansible_password"},
		{"-- hosts --\nr1 ansible_host=-oProxyCommand=x", "r1|||::|[ungrouped]|its host is neither"},
		{
			"-- hosts.txt --\n[g]\na:830 ansible_connection=netconf\nb:443 ansible_connection=httpapi\nc:2001 ansible_connection=ansible.netcommon.telnet",
			"a|ssh a||::|[g] b|ssh b||::|[g] c|telnet c 2001||::|[g]",
		},
		{"-- hosts --\nr1:8443 ansible_connection=httpapi", "r1|||::|[ungrouped]|only the port of its HTTP API"},
		{"-- hosts --\nlocalhost ansible_connection=local", "localhost|||::|[ungrouped]|it is the machine that runs Ansible"},
		{"-- hosts.yml --\nall: {hosts: {r1: {gns3kit_connect: serial /dev/ttyUSB0, platforms: [cisco-ios]}}}", "r1|serial /dev/ttyUSB0|cisco-ios|::|[ungrouped]"},
		{
			"-- config.yaml --\ninventory: {plugin: SimpleInventory, options: {host_file: i/h.yaml, group_file: i/g.yaml}}\n" +
				"-- i/h.yaml --\nr1: {hostname: 192.0.2.1, groups: [ios]}\nr2: {platform: eos, connection_options: {napalm: {port: 443, extras: {optional_args: {enable_password: n}}}}}\n" +
				"-- i/g.yaml --\nios: {platform: ios, connection_options: {netmiko: {platform: cisco_ios_telnet, extras: {secret: e}}}}\n" +
				"-- defaults.yaml --\n{username: u, password: '{{p'}",
			"r1|telnet 192.0.2.1 23|cisco_ios_telnet|u:{{p:e|[ios] r2|ssh -l u r2|eos|u:{{p:n|[]",
		},
	} {
		devices, err := Read(write(t, test[0]))
		var got []string
		for _, d := range devices {
			got = append(got, fmt.Sprintf("%s|%s|%s|%s:%s:%s|%v", d.Name, d.Connect, d.Platform, d.Login.Username, d.Login.Password, d.Login.Enable, d.Groups))
			if d.Err != nil {
				got[len(got)-1] += "|" + d.Err.Error()
			}
		}
		if got := strings.Join(got, " "); err != nil || !strings.HasPrefix(got, test[1]) || strings.HasSuffix(test[1], "]") && got != test[1] {
			t.Errorf("%s\n got %s, %v\nwant %s", test[0], got, err, test[1])
		}
	}
}

func TestRefusalsNameTheCauseAndNoSecret(t *testing.T) {
	for files, want := range map[string]string{
		"-- hosts --\nr1 ansible_password=two hunter2":                              "line 1: word 3 is not name=value",
		"-- hosts --\n[a:children]\nb":                                              `line 2: there is no group "b"`,
		"-- hosts --\n[a:children]\nb\n[b:children]\na\n[b]\nr1":                    "loop of groups",
		"-- hosts --\nr[1:999][1:999]":                                              "limit of 50000 devices",
		"-- hosts --\nr[9:1]":                                                       "must run upwards",
		"-- hosts --\n[a]\n":                                                        "lists no devices",
		"-- hosts --\nr1\n-- group_vars/all --\nansible_password: !hunter2":         "all: line 1: not valid YAML: put a value",
		"-- hosts --\nr1\n-- group_vars/all --\nansible_password: *hunter2":         "put a value that starts with ! or * in quotes",
		"-- hosts --\nr1\n-- host_vars/r1 --\n- a":                                  "must be a mapping",
		"-- hosts --\n$ANSIBLE_VAULT;1.1;AES256\nzz":                                "damaged",
		"-- hosts.py --\n#!/usr/bin/python\nprint(1)":                               "ansible-inventory -i",
		"-- netbox.yml --\nplugin: netbox.netbox.nb_inventory":                      "ansible-inventory -i",
		"-- hosts.yml --\nall:\n  hosts:\n  r1:":                                    `"r1" is passed over`,
		"-- hosts.yaml --\nr1: {groups: [ois], data: {}}\n-- groups.yaml --\nios: ": `the group "ois" of "r1"`,
		"-- a.csv --\nhost,password\nr1,two,hunter2":                                "column 3 has a value but no heading",
		"-- a.csv --\nhost,port\nr1,ssh":                                            "port is not a number",
	} {
		if _, err := Read(write(t, files)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s\ngot %v, want %q", files, err, want)
		}
	}
}

func TestLikelyMistakesAreWarnedOf(t *testing.T) {
	read, err := Load(t.Context(), write(t, "-- hosts --\n[a]\nr[1:2] ANSIBLE_HOST=x\n[a:vars]\nmtu=1500 # a number\nsite=Oslo # a text"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := read.Warnings; len(got) != 2 || !strings.Contains(got[0], "line 5: as in Ansible, the #") || !strings.Contains(got[1], "did you mean ansible_host") {
		t.Errorf("got %q", got)
	}
}

func TestVariablesBesideThePlaybookWin(t *testing.T) {
	path := write(t, "-- inventory/hosts --\nr1\n-- inventory/group_vars/all --\n{a: 1, b: 1}\n-- group_vars/all --\nb: 2")
	t.Chdir(filepath.Dir(filepath.Dir(path)))
	devices, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	a, _ := devices[0].Vars.Get("a")
	if b, _ := devices[0].Vars.Get("b"); a != int64(1) || b != int64(2) {
		t.Errorf("a is %v and b is %v", a, b)
	}
}

func TestGroupsSelect(t *testing.T) {
	devices := []Device{{Name: "r1", Groups: []string{"core", "oslo"}}, {Name: "r2", Groups: []string{"core", "sw1"}}, {Name: "sw1", Groups: []string{"oslo"}}}
	for patterns, want := range map[string]string{
		"core": "r1 r2", "all !core": "sw1", "!r1": "r2 sw1", "core:&oslo": "r1", "oslo:r2": "r1 r2 sw1", "sw1": "sw1",
		"core !r*": `"core,!r*" leaves no device`, "all !cor": `no device matches "cor"; did you mean "core"?`,
	} {
		matched, err := Match(devices, strings.Fields(patterns))
		var got []string
		for _, device := range matched {
			got = append(got, device.Name)
		}
		if err != nil {
			got = []string{err.Error()}
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%q: got %s, want %s", patterns, got, want)
		}
	}
}

func TestSelection(t *testing.T) {
	path := write(t, "-- hosts.yaml --\nr1: {hostname: a, password: own-one, data: {x: own}}\nr2: {hostname: b, platform: acme}")
	var shared templates.Vars
	if err := shared.UnmarshalJSON([]byte(`{"x": "shared", "y": "shared", "devices": {"r1": {"y": "section"}}}`)); err != nil {
		t.Fatal(err)
	}
	selected, err := Selection{
		File: path, Nodes: []string{"r*", "r1"}, Commands: []string{"one"}, Vars: shared, Login: devicecfg.Login{Username: "u", Password: "global"},
		Listed: []Listed{{Name: "r1", Commands: []string{"two"}}},
	}.Select(t.Context())
	if err != nil || len(selected.Entries) != 3 {
		t.Fatalf("got %+v, %v", selected, err)
	}
	first, second := selected.Entries[0], selected.Entries[1].Target
	text, err := templates.Render(t.Context(), "{{ name }} {{ host }} {{ host.hostname }} {{ host.x }} {{ x }} {{ y }}", []templates.Vars{first.Vars})
	got := fmt.Sprint(text, err, first.Commands, selected.Entries[2].Commands, first.Target.Key, " ", first.Target.Login.Password, " ", second.Login.Password)
	if want := "[r1 r1 a own own section] <nil> [one] [two]ssh -l u a own-one global"; got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
	if first.Target.Err != nil || second.Err == nil || second.Secrets.Redact("an own-one") != "an <redacted>" {
		t.Errorf("want r2 alone to fail, and to hide r1's password: %+v", selected.Targets())
	}
}

func ExampleSelection_Describe() {
	description, err := Selection{File: "testdata/devices.csv", Nodes: []string{"sw1"}}.Describe(context.Background())
	fmt.Println(description.Format, description.Devices[0].Connect, err)
	// Output: csv telnet 192.0.2.9 2001 <nil>
}
