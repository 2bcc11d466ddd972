package terminal

import (
	"cmp"
	"strings"

	"github.com/gns3kit/gns3kit/terminal/audit"
	"github.com/gns3kit/gns3kit/terminal/internal/client"
	"github.com/gns3kit/gns3kit/terminal/internal/serialport"
)

// Finding says whether one thing that sessions need works on this machine.
type Finding struct {
	Name string
	// Detail is what was found or, if Failed, what is wrong and the fix.
	Detail string
	Failed bool
}

// Check reports on ssh, telnet, serial ports and the audit log. It contacts nothing.
func Check(log *audit.Log) []Finding {
	ssh, err := client.Path("ssh")
	if err != nil {
		ssh = "built in, as there is no OpenSSH client to run"
	}
	telnet := "built in"
	if path, err := client.Path("telnet"); err == nil {
		telnet += "; commands with options run " + path
	}
	ports, serialErr := serialport.List()
	return []Finding{
		finding("ssh", ssh, nil),
		finding("telnet", telnet, nil),
		finding("serial", "built in; ports: "+cmp.Or(strings.Join(ports, ", "), "none"), serialErr),
		finding("audit", log.Path()+" is writable", log.Check()),
	}
}

func finding(name, detail string, err error) Finding {
	if err != nil {
		return Finding{name, err.Error(), true}
	}
	return Finding{name, detail, false}
}
