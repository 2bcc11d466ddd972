package controller

import (
	"regexp"
	"strings"
)

// These show that the tools built on consoles work on every release. Their own packages test them in depth.
var deviceScenarios = []scenario{
	{name: "terminal", run: terminalSession, tools: "open_session terminal_exec terminal_write terminal_write_secret terminal_read read_output " +
		"terminal_screen terminal_resize session_status list_sessions close_session serial_ports"},

	{name: "device", run: deviceEngine, tools: "node_wait vpcs_config_set device_show_run device_config_send " +
		"device_config_backup device_config_diff device_config_restore device_state inventory_show"},

	{name: "lab file", tools: "lab_apply lab_test lab_export lab_diagram lab_render lab_diagnose", run: func(l *lab) {
		file := strings.Replace(`
name: NAME
topology:
  defaults: {template: VPCS}
  nodes:
    a: {ip: 10.0.0.1/24}
    b: {ip: 10.0.0.2/24}
  links:
    - endpoints: [a, b]
tests:
  - name: a reaches b
    ping: {from: a, to: 10.0.0.2}
    within: 60s
`, "NAME", l.name+"-file", 1)
		l.ok("lab_render", args{"lab": file}).has("@this", "10.0.0.2")
		id := l.ok("lab_apply", args{"lab": file}).Get("project_id").Str
		l.deleteLater(id)
		l.get("/projects/"+id+"/nodes").is("#.status", list("started", "started"))
		l.get("/projects/"+id+"/links").is("#", 1)
		l.ok("lab_test", args{"lab": file, "project_id": nil}).has("@this", "a reaches b")
		l.ok("lab_apply", args{"lab": file, "test": true}).has("test.tests.0.status", "passed")
		l.ok("lab_diagnose", args{"project_id": id})
		l.ok("lab_export", args{"project_id": id}).has("@this", "10.0.0.2")
		l.ok("lab_diagram", args{"project_id": id}).is("nodes", 2).is("links", 1)
	}},

	{name: "long result", tools: "job_wait", run: func(l *lab) {
		const end = "the last words"
		l.ok("project_readme_update", args{"content": strings.Repeat("0123456789", 5000) + end})
		first := l.ok("project_readme_get", nil).Get("content").Str
		cut := regexp.MustCompile(`job_wait job_id=(\w+) path=(\S+) offset=(\d+)`).FindStringSubmatch(first)
		if cut == nil {
			l.Fatalf("the result of %d bytes does not say how to go on", len(first))
		}
		l.ok("job_wait", args{"job_id": cut[1], "path": cut[2], "offset": cut[3]}).has("@this", end)
	}},
}

func terminalSession(l *lab) {
	l.add("VPCS", "pc")
	l.ok("node_start_all", nil)
	l.ok("node_wait", nil)
	id := l.ok("open_session", args{"command": "console " + l.name + "/pc"}).Get("session_id").Str
	on := func(tool string, arguments args) doc {
		l.Helper()
		arguments["session_id"] = id
		return l.ok(tool, arguments)
	}
	on("terminal_exec", args{"command": "show ip", "timeout": 60}).has("output", "IP/MASK")
	on("terminal_write", args{"data": "set pcname named", "enter": true})
	on("terminal_read", args{"until": "named> ", "timeout": 60}).has("output", "named>")
	on("terminal_write_secret", args{"value": "hunter2222"})
	on("terminal_read", args{"until": "Bad command", "timeout": 60}).has("output", "Bad command")
	if all := on("read_output", args{"offset": 0}).has("output", "IP/MASK"); strings.Contains(all.Raw, "hunter2222") {
		l.Errorf("the secret shows in %s", all.Raw)
	}
	on("terminal_resize", args{"columns": 100, "rows": 40})
	on("terminal_screen", args{}).is("columns", 100).has("screen", "named>")
	on("session_status", args{}).has("command", "/pc")
	l.ok("list_sessions", nil).has("@this", id)
	on("close_session", args{})
	l.telnet("pc").expect("", "named>")
	if ports := l.ok("serial_ports", nil); !ports.IsObject() && !ports.IsArray() {
		l.Errorf("serial_ports: %s", ports.Raw)
	}
}

func deviceEngine(l *lab) {
	l.add("VPCS", "pc")
	l.ok("node_start_all", nil)
	l.ok("node_wait", nil).is("#.status", list("success"))
	l.ok("vpcs_config_set", args{"device_name": "pc", "ip": "10.9.0.2", "netmask": "24", "gateway": "10.9.0.1"})
	l.ok("device_show_run", args{"device_name": "pc", "commands": list("show ip")}).has("0.output", "10.9.0.2/24")
	l.ok("device_state", args{"get": list("interfaces")}).has("@this", "10.9.0.2/24")
	l.ok("inventory_show", args{"inventory": l.localFile("hosts.csv", "name,connect,platform\npc,console "+l.name+"/pc,vpcs\n")}).has("@this", "vpcs")
	saved := l.ok("device_config_backup", nil).has("0.output", "10.9.0.2").Get("0.output").Str
	l.ok("device_config_send", args{"device_name": "pc", "config_commands": list("ip 10.9.0.3/24")})
	l.ok("device_config_diff", args{"device_name": "pc", "config": saved}).has("@this", "10.9.0.3")
	l.ok("device_config_restore", args{"device_name": "pc", "config": saved})
	l.telnet("pc").expect("show ip", "10.9.0.2/24")
}
