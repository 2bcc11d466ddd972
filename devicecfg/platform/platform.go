// Package platform describes device command lines: their prompts, errors, pagers, commit models and
// configuration formats. A platform is one YAML file, or a folder of them with its templates;
// users add their own in the folder that GNS3KIT_PLATFORMS names.
package platform

import (
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/terminal/stream"
)

// Platform is one kind of device command line. Lists of patterns extend those of the definition "common".
type Platform struct {
	Name string `yaml:"-"`
	// Like names a platform whose definition this one starts from.
	Like string `yaml:"like"`
	// Aliases are other names, such as Netmiko's, without a _telnet, _ssh or _serial suffix.
	Aliases []string `yaml:"aliases"`
	Detect  Detect   `yaml:"detect"`
	Prompt  Prompt   `yaml:"prompt"`
	Keys    Keys     `yaml:"keys"`
	Login   Login    `yaml:"login"`

	// Levels are privilege levels and modes besides those that Enable, Prompt and Config describe, or in place of them.
	// One whose name starts with "configuration" is a configuration mode. DefaultLevel is where commands are run.
	Levels       []Level `yaml:"levels"`
	DefaultLevel string  `yaml:"default_level"`
	// Unjudged says what the definition cannot tell. It is a warning in every result.
	Unjudged string `yaml:"unjudged"`

	// Enable raises an unprivileged prompt.
	Enable string `yaml:"enable"`
	// Setup, NoPaging and Widen change the terminal line only, never stored configuration.
	Setup    []string `yaml:"setup"`
	NoPaging []string `yaml:"no_paging"`
	Widen    []string `yaml:"widen"`

	Logs Patterns `yaml:"logs"`
	// A line continues the log message above it if it matches LogTails, or that message matches OpenLogs.
	LogTails Patterns `yaml:"log_tails"`
	OpenLogs Patterns `yaml:"open_logs"`
	Pagers   Patterns `yaml:"pagers"`
	// Questions wait for an answer; KeyQuestions among them take one key and no Enter.
	Questions    Patterns `yaml:"questions"`
	KeyQuestions Patterns `yaml:"key_questions"`
	// Lookups capture the word that the device is trying to resolve as a host name.
	Lookups Patterns `yaml:"lookups"`

	// Errors mean that any command failed. Refusals mean so only after a configuration line.
	Errors   Patterns `yaml:"errors"`
	Refusals Patterns `yaml:"refusals"`
	// Unanswered, as a short answer to a reading command, means that there was nothing to ask: no such process, VRF or interface.
	// Answered are true answers that read alike.
	Unanswered Patterns `yaml:"unanswered"`
	Answered   Patterns `yaml:"answered"`
	// Notices are known to be harmless, even if they read like an error. Remarks are harmless unless they do.
	Notices Patterns `yaml:"notices"`
	Remarks Patterns `yaml:"remarks"`
	// Objections are log messages that may be a line's rejection when they come before its prompt, unless they are Events.
	Objections Patterns `yaml:"objections"`
	Events     Patterns `yaml:"events"`
	// Misreads are commands that the device takes for something else when they are malformed.
	Misreads []Misread `yaml:"misreads"`
	// Status prints the last command's exit status, on platforms where output proves nothing.
	Status string `yaml:"status"`

	// Reads are the commands that change nothing, unless they also match Writes.
	Reads  Patterns `yaml:"reads"`
	Writes Patterns `yaml:"writes"`
	// Pipes, where "|" runs another program, are the programs that a reading command may be piped to.
	Pipes Patterns `yaml:"pipes"`
	// Logouts end the login, or the node, when sent outside configuration mode.
	Logouts Patterns `yaml:"logouts"`

	Config  Config  `yaml:"config"`
	Save    Save    `yaml:"save"`
	Running Running `yaml:"running"`
	Ping    Ping    `yaml:"ping"`
	State   State   `yaml:"state"`
	Intent  Intent  `yaml:"intent"`
	Lab     Lab     `yaml:"lab"`
	Parse   Parse   `yaml:"parse"`

	// folders hold the platform's other files, the nearest first.
	folders []fs.FS

	// wholeLogs is Logs anchored at the start of a line, which is far cheaper to rule out.
	wholeLogs Patterns
}

// OnlyReads reports whether a command is known to change nothing. No list of harmful commands is complete.
func (p *Platform) OnlyReads(command string) bool {
	command = strings.Join(strings.Fields(command), " ")
	if !p.Reads.Match(command) || p.Writes.Match(command) {
		return false
	}
	if len(p.Pipes) == 0 {
		return true
	}
	stages, err := pipeline(command)
	return err == nil && !slices.ContainsFunc(stages[1:], func(stage string) bool { return !p.Pipes.Match(strings.TrimSpace(stage)) })
}

// pipeline splits a command at each "|" outside quotes.
func pipeline(command string) ([]string, error) {
	var stages []string
	start, quote := 0, rune(0)
	for i, character := range command {
		switch {
		case character == '\\' && quote != '\'':
			return nil, errors.New("an escape can hide a quote")
		case character == quote:
			quote = 0
		case quote == 0 && (character == '"' || character == '\''):
			quote = character
		case quote == 0 && character == '|':
			stages, start = append(stages, command[start:i]), i+1
		}
	}
	return append(stages, command[start:]), nil
}

// IsPager reports whether an unfinished line is a pager's marker.
func (p *Platform) IsPager(line string) bool { return is(line, p.Pagers, stream.Pager) }

// IsQuestion reports whether an unfinished line waits for an answer, which may be a password.
func (p *Platform) IsQuestion(line string) bool {
	return is(line, p.Questions, stream.Question, stream.Password)
}

// IsUsername reports whether an unfinished line asks for a user name.
func (p *Platform) IsUsername(line string) bool { return is(line, p.Login.Username, stream.Login) }

// IsPassword reports whether an unfinished line asks for a password.
func (p *Platform) IsPassword(line string) bool { return is(line, p.Login.Password, stream.Password) }

func is(line string, own Patterns, usual ...stream.Awaits) bool {
	return own.Match(line) || slices.Contains(usual, stream.Classify(line))
}

// IsLog reports whether line is a log message from its first character.
func (p *Platform) IsLog(line string) bool { return p.wholeLogs.Match(line) }

// MayStartLog reports whether any log message could start with text.
func (p *Platform) MayStartLog(text string) bool {
	return slices.ContainsFunc(p.wholeLogs, func(log *regexp.Regexp) bool {
		// An anchored pattern stops reading once it has failed.
		reader := strings.NewReader(text)
		return log.MatchReader(reader) || reader.Len() == 0
	})
}

// Misread refuses a line that matches Command but not Form. Usage shows the form to the user.
type Misread struct {
	Command Patterns `yaml:"command"`
	Form    Patterns `yaml:"form"`
	Usage   string   `yaml:"usage"`
}

// Detect tells a platform from its GNS3 template or image name, or from what Command prints.
type Detect struct {
	Names Patterns `yaml:"names"`
	// NotNames rules out what Names lets in, such as a forwarding plane that runs Linux.
	NotNames Patterns `yaml:"not_names"`
	// Containers matches "IMAGE PROGRAM" where a container's console is surely the platform's command line and no shell.
	// PROGRAM is what the console runs, and is empty for the image's own.
	Containers Patterns `yaml:"containers"`
	Command    string   `yaml:"command"`
	Output     Patterns `yaml:"output"`
	// InConfig goes before Command in configuration mode.
	InConfig string `yaml:"in_config"`
	// InShell goes before it at a prompt that matches Shell.
	InShell string   `yaml:"in_shell"`
	Shell   Patterns `yaml:"shell"`
}

// Prompt describes the prompt. Config, Unprivileged and Candidate see the Header line, if any, above it.
type Prompt struct {
	// Shape matches a prompt at the start of a line; its first group that matched is the host name.
	Shape Patterns `yaml:"shape"`
	// Learn takes for a prompt whatever line has the usual shape of one, or comes back after Enter.
	Learn        bool     `yaml:"learn"`
	Header       Patterns `yaml:"header"`
	Config       Patterns `yaml:"config"`
	Unprivileged Patterns `yaml:"unprivileged"`
	// Candidate matches in a configuration mode whose lines take effect only at Commit.
	Candidate Patterns `yaml:"candidate"`
	// Deferred matches in a mode whose lines take effect only as it is left, or at a line that matches Config.Applies.
	Deferred Patterns `yaml:"deferred"`
}

// Keys are the keystrokes that the line editor understands.
type Keys struct {
	Enter string `yaml:"enter"`
	// Clear erases the typed line; without it, backspaces do.
	Clear string `yaml:"clear"`
	// Cancel abandons a line, pager or question without running anything. Those of its keys that can end
	// a process are left out until the command line is known to be reading them, unless NoSignals says that none can.
	Cancel    string `yaml:"cancel"`
	NoSignals bool   `yaml:"no_signals"`
	// Break stops a running command.
	Break  string `yaml:"break"`
	Redraw string `yaml:"redraw"`
	// Literal makes the next "?" text rather than a call for help.
	Literal    string `yaml:"literal"`
	IgnoresNUL bool   `yaml:"ignores_nul"`
	// LateEditor is set where the prompt comes before the line editor takes over, so that the terminal and then the editor can echo one line.
	LateEditor bool `yaml:"late_editor"`
	// MasksEcho is set where secrets in a command are echoed as asterisks.
	MasksEcho bool `yaml:"masks_echo"`
	// LongestLine, if set, is the most bytes that the device takes in a line.
	LongestLine int `yaml:"longest_line"`
	// Completes is set where space and Enter complete words instead of being echoed.
	Completes bool `yaml:"completes"`
}

// Login describes what can stand between a console and its prompt.
type Login struct {
	Username    Patterns `yaml:"username"`
	Password    Patterns `yaml:"password"`
	NewPassword Patterns `yaml:"new_password"`
	// UsernameSuffix asks for a plain terminal.
	UsernameSuffix string `yaml:"username_suffix"`
	// SkipNewPassword is the key that declines an optional password change.
	SkipNewPassword string `yaml:"skip_new_password"`
	// Busy matches the last line while any key would do harm, as in a boot countdown.
	Busy Patterns `yaml:"busy"`
	// NoCountdown is set where no key can interrupt a boot.
	NoCountdown bool     `yaml:"no_countdown"`
	BootLoaders Patterns `yaml:"boot_loaders"`
	Dialogs     Dialogs  `yaml:"dialogs"`
}

// Answer is the reply to questions that match a pattern. An empty reply is Enter alone.
type Answer struct {
	Question Patterns `yaml:"question"`
	Reply    string   `yaml:"reply"`
}

// Config describes configuration mode.
type Config struct {
	Enter []string `yaml:"enter"`
	// Leave is repeated until the prompt is out of configuration mode.
	Leave   []string `yaml:"leave"`
	Commit  []string `yaml:"commit"`
	Discard []string `yaml:"discard"`
	// Abandon leaves a configuration mode that someone else entered. It defaults to Discard, then Leave.
	Abandon []string `yaml:"abandon"`
	// Show and ShowCandidate print the configuration from within the mode, to find a line whose answer is not understood.
	// Show defaults to Running.Command. Actions are lines that it never holds.
	Show          string   `yaml:"show"`
	ShowCandidate string   `yaml:"show_candidate"`
	Actions       Patterns `yaml:"actions"`
	Applies       Patterns `yaml:"applies"`
	// Execs are commands that a script can start with, outside configuration mode.
	Execs Patterns `yaml:"execs"`
	// Staged, in a shell that has Commit, are the lines that wait for it. Without any, all do.
	Staged  Patterns      `yaml:"staged"`
	Replies []ScriptReply `yaml:"replies"`
	// Repeats are list entries that the device drops in silence if the list has the same one under another number.
	// The groups are the list, the number and the entry.
	Repeats Patterns `yaml:"repeats"`
	// Reason prints why a commit failed.
	Reason string `yaml:"reason"`
	// Committed must appear in the answer to a commit, where the platform confirms one.
	Committed Patterns `yaml:"committed"`
	// Enters, Leaves and Commits recognise those steps among the caller's own lines.
	Enters  Patterns `yaml:"enters"`
	Leaves  Patterns `yaml:"leaves"`
	Commits Patterns `yaml:"commits"`
	// Trials are commits that the device takes back by itself, unless a line that matches Confirms follows.
	Trials   Patterns `yaml:"trials"`
	Confirms Patterns `yaml:"confirms"`
	Comments Patterns `yaml:"comments"`
	Blocks   []Block  `yaml:"blocks"`
	// NeverSilent matches commands that always print something.
	NeverSilent Patterns `yaml:"never_silent"`
	// Quotes is set where an open double quote continues a command on the next line.
	Quotes bool `yaml:"quotes"`
	// Answers reply to the questions of the steps above.
	Answers []Answer `yaml:"answers"`
}

// ScriptReply is a question that scripts answer on the line after Command, if that line matches Form.
type ScriptReply struct {
	Command  Patterns `yaml:"command"`
	Question Patterns `yaml:"question"`
	Form     Patterns `yaml:"form"`
}

// Block is text that a command reads without prompting. It ends at a line matching End or,
// without End, at the delimiter that Start captured.
type Block struct {
	Start Patterns `yaml:"start"`
	End   Patterns `yaml:"end"`
	// MayStandAlone is set where Start is also an ordinary command, as it then is unless End comes before the next Start.
	MayStandAlone bool `yaml:"may_stand_alone"`
}

// Save describes making the configuration survive a restart. No Commands means that it always does.
type Save struct {
	Commands []string `yaml:"commands"`
	// Ask, where saving is a setting, prints that setting. Commands are run only if its answer matches Manual.
	Ask    string   `yaml:"ask"`
	Manual Patterns `yaml:"manual"`
	// Impossible is set where nothing makes the configuration survive.
	Impossible bool `yaml:"impossible"`
	// InConfig is set where saving is a configuration-mode command.
	InConfig bool     `yaml:"in_config"`
	Done     Patterns `yaml:"done"`
	// Saves recognises a save among the caller's own commands.
	Saves   Patterns `yaml:"saves"`
	Answers []Answer `yaml:"answers"`
}
