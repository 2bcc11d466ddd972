package audit

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// introducers are what can stand before a secret. Syntax differs too much to tell which later word it is,
// so the rest of the line is hidden.
var introducers = []string{
	`(?:\b|_)[a-z]*(?:passw(?:or)?d|passphrase|secret|token|pwd|psk)[0-9]?`,
	`(?:\b|_)(?:(?:api|auth|priv|preshared|private|access)?key(?:-string|-hash|string)?|community(?:-map|-string)?|md5|cipher)`,
	// HSRP, VRRP, GLBP, NHRP and their kin, but not a list of login methods.
	`(?:(?:^|["\n])[ \t]*|\b(?:standby|vrrp|glbp|nhrp|hsrp)\b.* )auth(?:entication|entication-mode)?`,
	`\b(?:authentication|authentication-mode|privacy-mode) (?:text|simple|plain|hmac-\S+|sha\S*|aes\S*|3?des\S*)`,
	`\bsnmp(?:-server|-agent)? (?:user|host|usm-user|target-host|trap-group)`,
	`\b(?:ppp (?:chap hostname|pap sent-username)|syscon address|wpa-psk|sshpass|chpasswd)`,
	`\bauthorization:|\b(?:curl|wget)\b.* (?:-u|--user)`,
}

var (
	// stems has a part of each of the introducers.
	stems = []string{
		"pass", "secret", "token", "pwd", "psk", "key", "community", "md5", "cipher", "auth", "privacy", "snmp", "ppp", "syscon", "curl", "wget",
	}

	secretLine = lazyPattern(`(?i)((?:` + strings.Join(introducers, "|") + `)(?:\\?")?[ \t=:>]+)[^\r\n]+`)
	// pipedPassword is a shell's way to set one, with the secret before the word.
	pipedPassword = lazyPattern(`(\b(?:echo|printf) )[^\r\n]*(\| *(?:sudo )?(?:chpasswd|passwd|sudo -S)\b)`)
	hash          = lazyPattern(`\$(?:\d|2[aby]|y|sha\d+)\$[^\s"';]+|%\^%#\S+`)
	urlPassword   = lazyPattern(`(://[^\s/:@]*:)\S*@`)
	quotedText    = lazyPattern(`"(?:[^"\\]|\\.)*"`)
)

func lazyPattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// maskCredentials hides the passwords that configuration lines carry.
func maskCredentials(text string) string {
	text = maskURLs(text)
	if strings.ContainsAny(text, "$%|") {
		text = hash().ReplaceAllLiteralString(pipedPassword().ReplaceAllString(text, "$1<redacted> $2"), "<redacted>")
	}
	// Most lines hold none, and the pattern is slow to find that out.
	lower := strings.ToLower(text)
	if !slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(lower, stem) }) {
		return text
	}
	return secretLine().ReplaceAllString(text, "$1<redacted>")
}

func maskURLs(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return urlPassword().ReplaceAllString(text, "$1<redacted>@")
}

// maskQuoted is maskCredentials for the lines that an error quotes.
func maskQuoted(message string) string {
	if message == "" {
		return ""
	}
	return quotedText().ReplaceAllStringFunc(maskURLs(message), func(quoted string) string {
		return maskCredentials(quoted[:len(quoted)-1]) + `"`
	})
}
