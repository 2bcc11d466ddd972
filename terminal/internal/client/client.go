// Package client runs the system's ssh and telnet programs in a pseudo-terminal,
// without a shell. Their arguments may come from an untrusted caller, so those
// that would act on this machine are refused unless they are allowed outright.
package client

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// Program is a checked command line, ready to start.
type Program struct {
	name string
	args []string
	env  []string
}

// SSH returns the OpenSSH client with args and with its escape character off.
// Unless allowLocalExec is set, it refuses arguments that run a local program,
// load a library, write a local file, open a forward or disclose the environment.
func SSH(args []string, allowLocalExec bool) (Program, error) {
	if !allowLocalExec {
		if err := checkSSH(args); err != nil {
			return Program{}, err
		}
	}
	env := slices.DeleteFunc(os.Environ(), IsServerVariable)
	return Program{"ssh", append([]string{"-e", "none"}, args...), env}, nil
}

// Telnet returns the system's telnet client with args and with its escape
// character off, since its command mode can start a shell.
func Telnet(args []string, allowLocalExec bool) (Program, error) {
	if !allowLocalExec {
		if err := checkTelnet(args); err != nil {
			return Program{}, err
		}
	}
	// A telnet server can ask some clients for any of their variables.
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains([]string{"PATH", "HOME", "USER", "LOGNAME", "LANG"}, name)
	})
	return Program{"telnet", append([]string{"-E"}, args...), env}, nil
}

// IsServerVariable reports whether a variable, given as NAME or NAME=VALUE, is
// one of the GNS3_* settings, which no device or child may learn.
func IsServerVariable(entry string) bool { return strings.HasPrefix(strings.ToUpper(entry), "GNS3_") }

func refusal(argument, effect string) error {
	return fmt.Errorf("%s is refused because it %s; whoever starts gns3kit can allow it with --allow-local-exec", argument, effect)
}

// Flag is one single-letter option and its value, if it takes one.
type Flag struct {
	Letter byte
	Value  string
}

// splitFlags reads the cluster of options at args[0] as getopt does, and returns
// the arguments after it. Letters in valued take a value.
func splitFlags(args []string, valued string) (flags []Flag, rest []string, err error) {
	cluster, rest := args[0], args[1:]
	for i := 1; i < len(cluster); i++ {
		letter := cluster[i]
		switch {
		case strings.IndexByte(valued, letter) < 0:
			flags = append(flags, Flag{Letter: letter})
		case i+1 < len(cluster):
			return append(flags, Flag{letter, cluster[i+1:]}), rest, nil
		case len(rest) == 0:
			return nil, nil, fmt.Errorf("option -%c needs a value", letter)
		default:
			return append(flags, Flag{letter, rest[0]}), rest[1:], nil
		}
	}
	return flags, rest, nil
}

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

func checkTelnet(args []string) error {
	const plain, valued = "468acdEKLx", "blSXk"
	hasHost := false
	for len(args) > 0 {
		if !isFlag(args[0]) {
			hasHost, args = true, args[1:]
			continue
		}
		given := args[0]
		flags, rest, err := splitFlags(args, valued)
		if err != nil {
			return err
		}
		for _, f := range flags {
			// Clients differ in which letters take a value, so a value must not look like an option.
			attached := f.Value != "" && len(rest) == len(args)-1
			if strings.IndexByte(plain+valued, f.Letter) < 0 || isFlag(f.Value) || attached && f.Letter != 'l' {
				return refusal(fmt.Sprintf("telnet option %q", given), "may write a local file or reach telnet's command mode")
			}
		}
		args = rest
	}
	if !hasHost {
		return refusal("telnet without a host", "starts in a command mode that can run local programs")
	}
	return nil
}
