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

// checkSSH reads args as ssh does: options may also follow the destination, up
// to the first word of the remote command, which is not this machine's concern.
func checkSSH(args []string) error {
	hasDestination := false
	for len(args) > 0 {
		switch {
		case args[0] == "--" && !hasDestination && len(args) > 1:
			return checkName("the destination", args[1])
		case args[0] == "--" || !isFlag(args[0]) && hasDestination:
			args = nil
		case !isFlag(args[0]):
			if err := checkName("the destination", args[0]); err != nil {
				return err
			}
			hasDestination, args = true, args[1:]
		default:
			var err error
			if args, err = checkSSHFlags(args); err != nil {
				return err
			}
		}
	}
	if !hasDestination {
		return errors.New("ssh needs a destination, such as admin@192.0.2.1")
	}
	return nil
}

func checkSSHFlags(args []string) (rest []string, err error) {
	flags, rest, err := splitFlags(args, sshValuedFlags)
	if err != nil {
		return nil, err
	}
	for _, f := range flags {
		name := fmt.Sprintf("ssh option -%c", f.letter)
		switch {
		case strings.IndexByte(sshPlainFlags+sshValuedFlags, f.letter) < 0:
			err = fmt.Errorf("ssh has no option %q", args[0])
		case strings.Contains(f.value, "${"):
			err = refusal(name+" with ${...}", disclosesEnv)
		case f.letter == 'P' && len(rest) == len(args)-1:
			// Before OpenSSH 9.4, -P takes no value, and what follows it is more options.
			err = errors.New("ssh option -P takes its tag as a separate word (the port is -p)")
		case f.letter == 'l' || f.letter == 'P':
			err = checkName(name, f.value)
		case f.letter == 'J':
			err = checkJump(name, f.value)
		case f.letter == 'o':
			err = checkKeyword(f.value)
		case f.letter != 'S' || f.value != "none":
			err = flagHazard(f.letter).check(name, f.value)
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
	p.name = regexp.MustCompile(`^[\pL\pN._@:/\[\]+=,%\\-]*[\pL\pN._/\]]$`)
	p.jump = regexp.MustCompile(`^[\pL\pN._@:/\[\]+,-]+$`)
	p.dash = regexp.MustCompile(`(^|[,@\[/])-|^ssh://.*%`)
	return p
})

func checkKeyword(option string) error {
	match := sshPatterns().option.FindStringSubmatch(option)
	if match == nil {
		return fmt.Errorf("ssh option -o %q is not of the form Keyword=value", option)
	}
	name, value := "ssh option "+match[1], match[2]
	switch keyword := strings.ToLower(match[1]); keyword {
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
