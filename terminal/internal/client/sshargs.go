package client

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	runsProgram  = "can run a local program"
	loadsLibrary = "loads a local library"
	writesFile   = "writes a local file"
	opensForward = "opens a forward"
	outlives     = "leaves a process behind"
	disclosesEnv = "can disclose this machine's environment"

	sshPlainFlags  = "1246aAfgGkKCMnNqstTvVxXyY"
	sshValuedFlags = "bBcDeEFiIJlLmoOpPQRSwW"
)

// hazard is what an option can do to this machine, and the values with which it does not.
type hazard struct {
	effect   string
	harmless []string
}

func flagHazard(letter byte) hazard {
	switch letter {
	case 'F':
		return hazard{runsProgram, []string{"none", "/dev/null"}}
	case 'e':
		return hazard{runsProgram, []string{"none"}}
	case 'I':
		return hazard{loadsLibrary, []string{"none"}}
	case 'E', 'S':
		return hazard{writesFile, []string{"/dev/null"}}
	case 'L', 'R', 'D', 'W', 'w', 'A', 'X', 'Y', 'O':
		return hazard{effect: opensForward}
	case 'f', 'M':
		return hazard{effect: outlives}
	}
	return hazard{}
}

func keywordHazard(keyword string) hazard {
	off := []string{"no", "none", "false"}
	switch keyword {
	case "proxycommand", "localcommand", "knownhostscommand", "escapechar":
		return hazard{runsProgram, []string{"none"}}
	case "permitlocalcommand", "enableescapecommandline":
		return hazard{runsProgram, off}
	case "xauthlocation", "include", "match":
		return hazard{effect: runsProgram}
	case "pkcs11provider", "smartcarddevice", "securitykeyprovider":
		return hazard{loadsLibrary, []string{"none", "internal"}}
	case "userknownhostsfile", "userknownhostsfile2", "controlpath":
		return hazard{writesFile, []string{"none", "/dev/null"}}
	case "localforward", "remoteforward", "dynamicforward", "tunneldevice":
		return hazard{effect: opensForward}
	case "tunnel", "forwardagent", "forwardx11", "forwardx11trusted":
		return hazard{opensForward, off}
	case "controlmaster", "controlpersist", "forkafterauthentication":
		return hazard{outlives, off}
	case "sendenv":
		return hazard{disclosesEnv, []string{"LANG", "LC_*", "LC_ALL", "LANG LC_*"}}
	}
	return hazard{}
}

func (h hazard) check(argument, value string) error {
	if h.effect == "" || slices.Contains(h.harmless, value) {
		return nil
	}
	return refusal(argument, h.effect)
}

// SplitSSH returns the options, the destination and the remote command of ssh's arguments.
func SplitSSH(args []string) (flags []Flag, destination string, command []string, err error) {
	destination, command, err = walkSSH(args, func(args []string) ([]string, error) {
		more, rest, err := splitFlags(args, sshValuedFlags)
		flags = append(flags, more...)
		return rest, err
	})
	return flags, destination, command, err
}

// SplitOption returns the two halves of an -o option, or nothing if it is not of the form Keyword=value.
func SplitOption(option string) (keyword, value string) {
	if match := sshPatterns().option.FindStringSubmatch(option); match != nil {
		return match[1], match[2]
	}
	return "", ""
}

// walkSSH reads args as ssh does: options may also follow the destination, up to the first word of the remote command.
func walkSSH(args []string, readFlags func(args []string) (rest []string, err error)) (destination string, command []string, err error) {
	hasDestination := false
	for len(args) > 0 && err == nil {
		switch {
		case args[0] == "--" && !hasDestination && len(args) > 1:
			return args[1], args[2:], nil
		case args[0] == "--":
			command, args = args[1:], nil
		case isFlag(args[0]):
			args, err = readFlags(args)
		case hasDestination:
			command, args = args, nil
		default:
			hasDestination, destination, args = true, args[0], args[1:]
		}
	}
	if !hasDestination && err == nil {
		err = errors.New("ssh needs a destination, such as admin@192.0.2.1")
	}
	return destination, command, err
}

// checkSSH leaves the remote command alone, which is not this machine's concern.
func checkSSH(args []string) error {
	destination, _, err := walkSSH(args, checkSSHFlags)
	if err != nil {
		return err
	}
	return checkName("the destination", destination)
}

func checkSSHFlags(args []string) (rest []string, err error) {
	flags, rest, err := splitFlags(args, sshValuedFlags)
	if err != nil {
		return nil, err
	}
	for _, f := range flags {
		name := fmt.Sprintf("ssh option -%c", f.Letter)
		switch {
		case strings.IndexByte(sshPlainFlags+sshValuedFlags, f.Letter) < 0:
			err = fmt.Errorf("ssh has no option %q", args[0])
		case strings.Contains(f.Value, "${"):
			err = refusal(name+" with ${...}", disclosesEnv)
		case f.Letter == 'P' && len(rest) == len(args)-1:
			// Before OpenSSH 9.4, -P takes no value, and what follows it is more options.
			err = errors.New("ssh option -P takes its tag as a separate word (the port is -p)")
		case f.Letter == 'l' || f.Letter == 'P':
			err = checkName(name, f.Value)
		case f.Letter == 'J':
			err = checkJump(name, f.Value)
		case f.Letter == 'o':
			err = checkKeyword(f.Value)
		case f.Letter != 'S' || f.Value != "none":
			err = flagHazard(f.Letter).check(name, f.Value)
		}
		if err != nil {
			return nil, err
		}
	}
	return rest, nil
}

var sshPatterns = sync.OnceValue(func() (p struct{ option, name, jump, dash *regexp.Regexp }) {
	// ssh also takes quotes within a keyword, which would hide it from this check.
	p.option = regexp.MustCompile(`^[ \t]*([A-Za-z0-9]+)(?:[ \t]*=[ \t]*|[ \t]+)(.*?)[ \t]*$`)
	p.name = regexp.MustCompile(`^[\pL\pM\pN._@:/\[\]+=,%\\-]*[\pL\pM\pN._/\]]$`)
	p.jump = regexp.MustCompile(`^[\pL\pN._@:/\[\]+,-]+$`)
	p.dash = regexp.MustCompile(`(^|[,@\[/])-|^ssh://.*%`)
	return p
})

func checkKeyword(option string) error {
	typed, value := SplitOption(option)
	if typed == "" {
		return fmt.Errorf("ssh option -o %q is not of the form Keyword=value", option)
	}
	name := "ssh option " + typed
	switch keyword := strings.ToLower(typed); keyword {
	case "proxyjump":
		return checkJump(name, value)
	case "hostname", "user", "hostkeyalias", "tag":
		return checkName(name, value)
	default:
		return keywordHazard(keyword).check(name, value)
	}
}

// checkName guards the names that ssh pastes into the shell command of a jump
// host, or of a ProxyCommand in the user's own configuration.
func checkName(argument, value string) error {
	return checkPasted(argument, value, sshPatterns().name)
}

func checkJump(argument, value string) error {
	return checkPasted(argument, value, sshPatterns().jump)
}

func checkPasted(argument, value string, plain *regexp.Regexp) error {
	if !plain.MatchString(value) || sshPatterns().dash.MatchString(value) {
		return refusal(fmt.Sprintf("%s %q", argument, value), "is not a plain name, and ssh may pass it to a local shell")
	}
	return nil
}
