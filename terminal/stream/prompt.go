package stream

import (
	"regexp"
	"strings"
	"sync"
)

// Awaits says what a line waits for.
type Awaits string

// The kinds of line. Login and Password are questions too.
const (
	Nothing  Awaits = ""
	Command  Awaits = "prompt"
	Question Awaits = "question"
	Login    Awaits = "login"
	Password Awaits = "password"
	Pager    Awaits = "pager"
)

// longestPrompt is longer than any line that waits for input.
const longestPrompt = 300

type shape struct {
	kind    Awaits
	pattern *regexp.Regexp
}

var shapes = sync.OnceValue(func() []shape {
	return []shape{
		{Pager, regexp.MustCompile(`(?i)` + strings.Join([]string{
			`-+ ?\(?more\b[^\n]{0,12}?-+>?(\(\d+%\))?$`, // IOS, ASA, Junos, VRP, more(1)
			`^-- ?more ?--`,                 // with key help after it
			`^more: <space>`,                // small-business switches
			`^-- \[Q quit\|.*\]$`,           // RouterOS
			`^(:|\(END\)|lines \d+-\d+.*)$`, // less(1)
			`^press any key to continue \(q to quit\)$`,
		}, "|"))},
		// A yes or no question may well be about a password.
		{Question, regexp.MustCompile(`(?i)[\[(](y(es)?|no?) ?[/,|] ?(y(es)?|no?)\b[^\n]{0,40}$`)},
		{Password, regexp.MustCompile(`(?i)(\b(pass(word|phrase|code)|secret|pin|verification code)\b[^:]{0,120}|password for \S+):$|^(\w+ ){0,2}password>$`)},
		{Login, regexp.MustCompile(`(?i)^(\S+ )?(login( as)?|user ?name|user):$`)},
		{Question, regexp.MustCompile(`(?i)` + strings.Join([]string{
			`\[confirm\]$`,
			`\[[^\[\]]*\] ?[?:]$`,
			`\? ?\[[^\[\]]*\]$`,
			`^[^#>$]*\w \S+ ?\?$`,
			`^\W*(press|hit) (any key|return|enter)\b[^\n]{0,60}$`,
		}, "|"))},
		{Command, regexp.MustCompile(strings.Join([]string{
			`^(\([\w.-]+\) ?)?[*\pL\pN_][^\s#>$%]*( ?\([^()]*\))*[^\s#>$%]* ?[#>$]$`, // r1#, FW (global) #, me@host:~$
			`^[\w.-]+@[\w.-]+:[^#$]*[#$]$`,                                           // a folder with blanks
			`^[\w.-]*\pL[\w.-]*@?[\w.:~/-]*( [~/]\S* )?%$`,                           // csh, zsh
			`^[\w.-]+@[\w.-]+( |:)\S+ [#$%]$`,
			`^([~/]\S* ?)?[#$]$|^(>|>>>)$`,        // BusyBox, sh, continuation lines
			`^<[\w.:/@-]+>$`,                      // VRP, Comware
			`^\[[~*]?\pL[\w.:/@-]*\]$`,            // their system view
			`^\[[^\[\]]*@[^\[\]]*\][^#>$]*[#>$]$`, // RouterOS, Red Hat
			`^\([^()]+\) ?(\([^()]*\) ?)?[#>]$`,   // wireless controllers
			`^(rommon|loader) \d* ?>$`,
			`^\*?[AB]:\S+#$`,                 // SR OS
			`^(\* )?(Slot-\d+ )?\S+\.\d+ #$`, // EXOS
		}, "|"))},
	}
})

// Classify says, by its shape alone, what the unfinished last line of the output waits for.
func Classify(line string) Awaits {
	line = strings.TrimSpace(line)
	if line == "" || len(line) > longestPrompt || strings.EqualFold(line, "last login:") || strings.EqualFold(line, "[ok]") {
		return Nothing
	}
	for _, shape := range shapes() {
		if shape.pattern.MatchString(line) {
			return shape.kind
		}
	}
	return Nothing
}
