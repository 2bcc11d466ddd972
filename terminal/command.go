package terminal

import (
	"context"
	"errors"
	"io"
	"net"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kballard/go-shellquote"

	"github.com/gns3kit/gns3kit/templates/nearest"
	"github.com/gns3kit/gns3kit/terminal/internal/client"
	"github.com/gns3kit/gns3kit/terminal/internal/nativessh"
	"github.com/gns3kit/gns3kit/terminal/internal/serialport"
)

// MaxCommandBytes is the longest command that opens a session.
const MaxCommandBytes = 8192

// Protocol is the first word of a command.
type Protocol string

// The protocols.
const (
	SSH     Protocol = "ssh"
	Telnet  Protocol = "telnet"
	Serial  Protocol = "serial"
	Console Protocol = "console"
)

const commandForms = "ssh [OPTIONS] HOST, telnet HOST [PORT], serial DEVICE [BAUD] [8N1] or console PROJECT/NODE"

// Command is a parsed session command.
type Command struct {
	Protocol Protocol
	Args     []string
}

// ParseCommand splits a command by the shell's quoting rules. No shell runs and
// nothing is expanded.
func ParseCommand(command string) (Command, error) {
	command = strings.TrimSpace(command)
	if len(command) > MaxCommandBytes {
		return Command{}, CommandError.Errorf("the command is longer than %d bytes", MaxCommandBytes)
	}
	if strings.ContainsFunc(command, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) {
		return Command{}, CommandError.Errorf("the command must be one line without control characters")
	}
	words, err := shellquote.Split(command)
	if err != nil {
		return Command{}, CommandError.Errorf("cannot split the command: %s", strings.ToLower(err.Error()))
	}
	if len(words) == 0 {
		return Command{}, CommandError.Errorf("the command is empty; use %s", commandForms)
	}
	parsed := Command{Protocol(words[0]), words[1:]}
	switch parsed.Protocol {
	case SSH, Telnet, Serial, Console:
	default:
		return Command{}, CommandError.Errorf("unsupported command %q: use %s%s", words[0], commandForms,
			nearest.Hint(words[0], []string{string(SSH), string(Telnet), string(Serial), string(Console)}))
	}
	if len(parsed.Args) == 0 {
		return Command{}, CommandError.Errorf("%s needs something to connect to; use %s", words[0], commandForms)
	}
	return parsed, nil
}

// CheckCommand returns the error that Open would give for the words of a command, as for an ssh option that is refused.
// It contacts nothing.
func CheckCommand(command string, allowLocalExec bool) error {
	parsed, err := ParseCommand(command)
	if err == nil && parsed.Protocol == SSH {
		if _, err = client.SSH(parsed.Args, allowLocalExec); err != nil {
			return kindError{CommandError, err}
		}
	}
	return err
}

// Open starts a session from one of these commands:
//
//	ssh [OPTIONS] HOST [COMMAND]
//	telnet HOST [PORT]
//	serial DEVICE [BAUD] [FRAMING]
//
// It returns as soon as the local end is open, and ctx bounds only that.
func Open(ctx context.Context, command string, options Options) (*Session, error) {
	parsed, err := ParseCommand(command)
	if err != nil {
		return nil, err
	}
	return start(ctx, parsed.dial, nil, options)
}

func (c Command) dial(ctx context.Context, options Options) (io.ReadWriteCloser, error) {
	hasFlags := slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, "-") })
	switch {
	case c.Protocol == SSH:
		return c.openSSH(options)
	case c.Protocol == Telnet && hasFlags:
		return c.runClient(client.Telnet, options)
	case c.Protocol == Telnet:
		address, err := telnetAddress(c.Args)
		if err != nil {
			return nil, err
		}
		return dialTelnet(ctx, address, options)
	case c.Protocol == Serial:
		return c.openSerial()
	}
	return nil, CommandError.Errorf("a console is opened through its GNS3 project, not as a connect command; use ssh, telnet or serial here")
}

func (c Command) openSSH(options Options) (io.ReadWriteCloser, error) {
	if _, missing := client.Path("ssh"); options.SSHClient == SystemSSH || options.SSHClient == AnySSH && missing == nil {
		return c.runClient(client.SSH, options)
	}
	if _, err := client.SSH(c.Args, options.AllowLocalExec); err != nil {
		return nil, kindError{CommandError, err}
	}
	conn, err := nativessh.Start(c.Args, terminalType, options.Columns, options.Rows)
	if err != nil {
		return nil, kindError{CommandError, err}
	}
	return conn, nil
}

func (c Command) runClient(check func([]string, bool) (client.Program, error), options Options) (io.ReadWriteCloser, error) {
	program, err := check(c.Args, options.AllowLocalExec)
	if err != nil {
		return nil, kindError{CommandError, err}
	}
	process, err := program.Start(terminalType, options.Columns, options.Rows)
	switch {
	case errors.Is(err, exec.ErrNotFound) && c.Protocol == Telnet:
		return nil, ExecutableNotFound.Errorf("telnet is not on PATH; install it, or leave out the options to use the built-in client")
	case errors.Is(err, exec.ErrNotFound):
		return nil, ExecutableNotFound.Errorf("ssh is not on PATH; install the OpenSSH client, or use --ssh native")
	case err != nil:
		return nil, kindError{TransportError, err}
	}
	return process, nil
}

func (c Command) openSerial() (io.ReadWriteCloser, error) {
	settings, err := serialport.Parse(c.Args)
	if err != nil {
		return nil, kindError{CommandError, err}
	}
	settings.Device = expandHome(settings.Device)
	port, err := serialport.Open(settings)
	if err != nil {
		return nil, kindError{TransportError, err}
	}
	return port, nil
}

// SplitConsole reads PROJECT/NODE. The node is what follows the last slash.
func SplitConsole(path string) (project, node string, err error) {
	slash := strings.LastIndexByte(path, '/')
	if slash < 1 || slash == len(path)-1 {
		return "", "", CommandError.Errorf("a console is named PROJECT/NODE, such as lab/r1, not %q", path)
	}
	return path[:slash], path[slash+1:], nil
}

// telnetAddress reads HOST, HOST PORT or HOST:PORT. A port may be a service name.
func telnetAddress(args []string) (string, error) {
	if len(args) > 2 {
		return "", CommandError.Errorf("telnet takes HOST [PORT], not %d arguments", len(args))
	}
	host, port, err := net.SplitHostPort(args[0])
	if err != nil || len(args) == 2 {
		host, port = strings.Trim(args[0], "[]"), "23"
	}
	if len(args) == 2 {
		port = args[1]
	}
	number, err := net.LookupPort("tcp", port)
	if err != nil || number == 0 {
		return "", CommandError.Errorf("telnet port %q is not a number from 1 to 65535", port)
	}
	if host == "" {
		return "", CommandError.Errorf("telnet needs a host")
	}
	return net.JoinHostPort(host, strconv.Itoa(number)), nil
}

// SerialPorts lists this machine's serial ports.
func SerialPorts() ([]string, error) { return serialport.List() }
