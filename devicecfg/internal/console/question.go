package console

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// maxQuestions ends a dialog that goes round in circles.
const maxQuestions = 20

// questionError is a question that no rule answers. It has been cancelled by the time that a caller sees it.
type questionError struct{ question string }

func (e *questionError) Error() string {
	return fmt.Sprintf("the device asked %q, which was cancelled; to go ahead, give an answer for it", e.question)
}

func (a *answer) reply(ctx context.Context, tail string) error {
	c := a.conn
	question := strings.TrimSpace(tail)
	if len(a.lines) > 0 && strings.HasPrefix(question, "[") {
		question = a.lines[len(a.lines)-1] + " " + question
	}
	reply, found := platform.ReplyTo(a.rules, question)
	secret := a.secrets != nil && c.Platform.IsPassword(tail)
	if secret {
		reply, found = a.secrets[min(a.asked, len(a.secrets)-1)], true
	}
	if secret && a.asked == 1 && c.Platform.Login.NewPassword.Match(tail) {
		// A new ASA has no enable secret, and takes the first that is given twice.
		reply = a.secrets[0]
		c.note("the device demanded that an enable secret be set, and was given yours")
	}
	if a.asked++; !found || a.asked > maxQuestions {
		return &questionError{question}
	}
	// What led up to an answered question is its preamble, unless the device complained.
	if !slices.ContainsFunc(a.lines, c.Platform.Errors.Match) && c.inConfig() {
		a.lines = nil
	}
	if !secret {
		c.note("answered %q", question)
	}
	a.skip = tail
	if reply != "" && c.Platform.KeyQuestions.Match(tail) {
		return c.send(ctx, string([]rune(reply)[:1]))
	}
	return c.send(ctx, reply+c.Platform.Keys.Enter)
}
