package stream_test

import (
	"fmt"
	"testing"

	"github.com/gns3kit/gns3kit/terminal/stream"
)

func TestClassify(t *testing.T) {
	for want, lines := range map[stream.Awaits][]string{
		stream.Command: {
			"r1#", "r1>", "frr# ", "r1(config-if)#", "RP/0/RP0/CPU0:xr(config)#", "asa/pri/act# ", "admin@mx> ", "root@:RE:0% ", "root@% ",
			"<HUAWEI>", "[~HUAWEI-GigabitEthernet0/0/1]", "[admin@MikroTik] > ", "[admin@MikroTik] /ip address> ", "FGT (global) # ", "FGT # ",
			"vyos@vyos:~$ ", "me@host:~/my dir$ ", "[root@host ~]# ", "/ # ", "~ $ ", "$ ", "# ", "bash-5.2$ ", "PC1> ", "A:srl# ", "*A:sros>config>router# ",
			"(Cisco Controller) >", "rommon 1 > ", "(venv) me@host:~$ ", "核心#", "me@mac ~ % ", "* Slot-1 X440.2 # ",
		},
		stream.Question: {
			"Proceed with reload? [confirm]", "Destination filename [startup-config]? ", "Run setup? [yes/no]: ", "Continue? [Y/N]:", "Overwrite (y/n)? [n] ",
			"Are you sure you want to continue connecting (yes/no/[fingerprint])? ", "Exit with uncommitted changes? [yes,no] (yes) ", "Protocol [ip]: ",
			"rm: remove regular file 'a'? ", "Press RETURN to get started!", "Change the password now? [Y/N]:",
		},
		stream.Login:    {"login: ", "r1 login: ", "Username:", "User Name: "},
		stream.Password: {"Password: ", "admin@192.0.2.1's password: ", "(admin@::1) Password: ", "[sudo] password for me: ", "Enter passphrase for key '/k': ", "Enter enable secret: ", "new password> "},
		stream.Pager:    {" --More-- ", "<--- More --->", "---(more)---", "---(more 45%)---", "  ---- More ----", "--More--(12%)", ":", "(END)", "-- [Q quit|D dump|down]", "-- MORE --, next page: Space"},
		stream.Nothing:  {"", "Building configuration...", "[###", "####", "100%", "cpu 45%", "Last login: ", "r1#show ip", "Interface status:", "[OK]", "r1#show ?", "a -> ", "r1#% Invalid"},
	} {
		for _, line := range lines {
			if got := stream.Classify(line); got != want {
				t.Errorf("Classify(%q) = %q, want %q", line, got, want)
			}
		}
	}
}

func ExampleClassify() {
	fmt.Println(stream.Classify("r1(config)#"), stream.Classify(" --More-- "))
	// Output: prompt pager
}
