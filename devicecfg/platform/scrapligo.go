package platform

import (
	"cmp"
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/scrapli/scrapligo/assets"

	"github.com/gns3kit/gns3kit/templates/values"
)

// likeScrapligo, as a definition's like, starts it from scrapligo's definition of the same name.
const likeScrapligo = "scrapligo"

// shipped is the definitions that come with scrapligo, by the names of their files.
var shipped = sync.OnceValue(func() map[string][]source {
	folder, _ := fs.Sub(assets.Assets, "platforms")
	sources, _ := readSources(folder, "scrapligo")
	delete(sources, "example")
	return sources
})

// isScrapligo tells scrapligo's format from ours.
func isScrapligo(root values.Node) bool { return root.Get("platform-type").Text() != "" }

// scrapligoDefinition is the default in a scrapligo file. Its variants are not read.
type scrapligoDefinition struct{ values.Node }

// applyScrapligo makes a definition's prompts, levels, failure strings and opening commands the platform's.
// Its closing commands are left out, because a console may be shared and so is never logged out.
func (p *Platform) applyScrapligo(root values.Node) error {
	d := scrapligoDefinition{root.Get("default")}
	if !d.IsMapping() {
		return errors.New("a scrapligo definition needs a default")
	}
	for _, text := range d.failures() {
		p.Errors = append(slices.Clip(p.Errors), regexp.MustCompile(text))
	}
	p.Unjudged, p.Save.Impossible = "a scrapligo definition does not say how to commit or save, so only the lines given are sent", true
	return errors.Join(d.addOpening(p), d.addOptions(p), d.addLevels(p))
}

// completeFromScrapligo adds what is no less exact to a platform that has prompts of its own: the opening commands if it
// names none, and the failure strings, which count at the start of any answer and anywhere in that to a configuration line.
func (p *Platform) completeFromScrapligo(root values.Node) error {
	d := scrapligoDefinition{root.Get("default")}
	if len(p.Prompt.Shape) == 0 || p.Status != "" {
		return nil // It is scrapligo's already, or is a shell, whose lines are judged by their exit status.
	}
	for _, text := range d.failures() {
		p.Errors = append(slices.Clip(p.Errors), regexp.MustCompile(`^\s*`+text))
		p.Refusals = append(slices.Clip(p.Refusals), regexp.MustCompile(text))
	}
	if p.Setup == nil && p.NoPaging == nil && p.Widen == nil {
		return d.addOpening(p)
	}
	return nil
}

func (d scrapligoDefinition) failures() (quoted []string) {
	for _, text := range d.Get("failed-when-contains").Items() {
		if text.Text() != "" {
			quoted = append(quoted, regexp.QuoteMeta(text.Text()))
		}
	}
	return quoted
}

// addOpening sorts the opening commands by their purpose, since paging and width are changed only when they get in the way.
func (d scrapligoDefinition) addOpening(p *Platform) error {
	for _, step := range slices.Concat(d.Get("on-open").Items(), d.Get("network-on-open").Items()) {
		command := cmp.Or(step.Get("command").Text(), step.Get("input").Text())
		switch operation := step.Get("operation").Text(); {
		case operation == "acquire-priv" || operation == "channel.return":
		case operation != "driver.send-command" && operation != "channel.write":
			return step.Errorf("the operation %q is not one of scrapligo's", operation)
		case strings.Contains(command, "width"):
			p.Widen = append(p.Widen, command)
		case slices.ContainsFunc([]string{"length", "pag", "more"}, func(word string) bool { return strings.Contains(command, word) }):
			p.NoPaging = append(p.NoPaging, command)
		default:
			p.Setup = append(p.Setup, command)
		}
	}
	return nil
}

// addOptions takes the options that describe the device. The others choose a transport, which connect does here.
func (d scrapligoDefinition) addOptions(p *Platform) (err error) {
	for _, option := range d.Get("options").Items() {
		switch value := option.Get("value"); option.Get("option").Text() {
		case "prompt-pattern":
			if len(d.Get("privilege-levels").Entries()) == 0 {
				p.Levels, p.DefaultLevel = []Level{{Name: ExecLevel}}, ExecLevel
				err = errors.Join(err, value.Decode(&p.Levels[0].Pattern))
			}
		case "username-pattern":
			err = errors.Join(err, value.Decode(&p.Login.Username))
		case "password-pattern":
			err = errors.Join(err, value.Decode(&p.Login.Password))
		case "return-char":
			p.Keys.Enter = value.Text()
		}
	}
	return err
}

func (d scrapligoDefinition) addLevels(p *Platform) error {
	p.DefaultLevel = cmp.Or(d.Get("default-desired-privilege-level").Text(), p.DefaultLevel)
	for _, entry := range d.Get("privilege-levels").Entries() {
		level := Level{
			Name: entry.Key, Previous: entry.Get("previous-priv").Text(), EscalateAuth: entry.Get("escalate-auth").Value == true,
			Escalate: entry.Get("escalate").Text(), Deescalate: entry.Get("deescalate").Text(),
		}
		err := errors.Join(entry.Get("pattern").Decode(&level.Pattern), entry.Get("not-contains").Decode(&level.NotContains))
		if question := entry.Get("escalate-prompt"); err == nil && question.Text() != "" {
			err = question.Decode(&level.EscalatePrompt)
		}
		if err != nil {
			return err
		}
		p.Levels = append(p.Levels, level)
	}
	// A definition for scrapligo's generic driver needs no prompt.
	p.Prompt.Learn = len(p.Levels) == 0
	return nil
}
