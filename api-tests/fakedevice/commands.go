package fakedevice

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Invalid is the answer to a command that the device does not know: in configuration mode, any holding "bogus".
const Invalid = "% Invalid input detected at '^' marker."

// section is a top-level configuration line and those below it.
type section struct {
	header string
	lines  []string
}

// PromptText returns the prompt. As on IOS, a long name is cut in configuration mode.
func (c *Console) PromptText() string {
	switch {
	case c.Mode != "":
		return c.Hostname[:min(len(c.Hostname), 20)] + "(" + c.Mode + ")#"
	case c.privileged:
		return c.Hostname + "#"
	}
	return c.Hostname + ">"
}

// Apply records a line as having taken effect.
func (c *Console) Apply(line string) {
	c.device.mutex.Lock()
	defer c.device.mutex.Unlock()
	c.device.applied, c.device.saved = append(c.device.applied, line), false
}

func (c *Console) run() {
	d := c.device
	if !d.options.Silent {
		select {
		case <-d.attached:
		case <-d.closed:
			return
		}
	}
	if d.options.Boot != nil {
		d.options.Boot(c)
	}
	for {
		if d.options.Prompt != nil {
			d.options.Prompt(c)
		} else {
			c.Print(c.PromptText() + string(c.Line))
		}
		line, entered := c.readLine(c.PromptText(), true)
		if !entered {
			c.Mode = ""
		} else if line = strings.TrimSpace(line); line != "" {
			c.execute(line)
		}
	}
}

func (c *Console) execute(line string) {
	d := c.device
	d.mutex.Lock()
	d.entered = append(d.entered, line)
	d.mutex.Unlock()
	if d.options.LineDelay > 0 {
		time.Sleep(d.options.LineDelay)
	}
	command, do := strings.CutPrefix(line, "do ")
	switch handler := d.options.Commands[line]; {
	case handler != nil:
		handler(c)
	case c.Mode == "" || do:
		c.exec(command)
	default:
		c.configure(line)
	}
}

func (c *Console) exec(line string) {
	switch {
	case line == "enable":
		c.enable()
	case line == "terminal length 0" && c.device.options.PageErase == "":
		c.paging = false
	case strings.HasPrefix(line, "terminal width "):
	case line == "show version":
		c.Print("Cisco IOS Software, Fake Software (FAKE-M), Version 15.9(3)M\n")
	case line == "exit" || line == "logout":
		c.Apply("(logged out)")
	case !c.privileged:
		c.Print("    ^\n" + Invalid + "\n\n")
	case line == "configure terminal":
		c.Print("Enter configuration commands, one per line.  End with CNTL/Z.\n")
		c.Mode, c.section = "config", ""
	case line == "show running-config":
		c.Page(c.running())
	case line == "write memory" || line == "wr" || line == "copy run start":
		c.Print("Building configuration...\n[OK]\n")
		c.device.mutex.Lock()
		c.device.saved = true
		c.device.mutex.Unlock()
	default:
		c.Print("    ^\n" + Invalid + "\n\n")
	}
}

func (c *Console) enable() {
	for range 3 {
		if c.privileged {
			return
		}
		secret, _ := c.AskSecret("Password: ")
		c.privileged = secret == c.device.options.Enable
	}
	if !c.privileged {
		c.Print("% Bad secrets\n\n")
	}
}

func (c *Console) configure(line string) {
	word, rest, _ := strings.Cut(line, " ")
	submode := map[string]string{"interface": "config-if", "router": "config-router", "line": "config-line"}[word]
	switch {
	case word == "end" || (word == "exit" && c.section == ""):
		c.Mode, c.section = "", ""
		return
	case word == "exit":
		c.Mode, c.section = "config", ""
		return
	case strings.Contains(line, "bogus") || word == "configure":
		c.Print("    ^\n" + Invalid + "\n\n")
		return
	case word == "hostname":
		c.Hostname = rest
	case word == "banner":
		line = c.readBanner(line)
		c.store("", line)
	case submode != "":
		c.Mode, c.section = submode, line
		c.store("", line)
	case strings.HasPrefix(strings.TrimPrefix(line, "no "), "ip route "):
		c.Mode, c.section = "config", ""
		fallthrough
	default:
		c.store(c.section, line)
	}
	c.Apply(line)
}

// readBanner returns the banner as a configuration prints it.
func (c *Console) readBanner(line string) string {
	text := strings.TrimPrefix(line, "banner motd ")
	delimiter := text[:1]
	if text = text[1:]; !strings.Contains(text, delimiter) {
		c.Print("Enter TEXT message.  End with the character '" + delimiter + "'.\n")
	}
	for !strings.Contains(text, delimiter) {
		more, _ := c.Ask("")
		text += "\n" + more
	}
	text, _, _ = strings.Cut(text, delimiter)
	return "banner motd ^C" + text + "^C"
}

func (c *Console) store(header, line string) {
	negated, removes := strings.CutPrefix(line, "no ")
	covers := func(stored string) bool { return stored == negated || strings.HasPrefix(stored, negated+" ") }
	for i := len(c.sections) - 1; i >= 0 && header != ""; i-- {
		if in := &c.sections[i]; in.header == header {
			if in.lines = slices.DeleteFunc(in.lines, covers); !removes {
				in.lines = append(in.lines, line)
			}
			return
		}
	}
	if removes {
		c.sections = slices.DeleteFunc(c.sections, func(s section) bool { return covers(s.header) })
	} else if c.section != line || !slices.ContainsFunc(c.sections, func(s section) bool { return s.header == line }) {
		c.sections = append(c.sections, section{header: line})
	}
}

func (c *Console) running() string {
	var text strings.Builder
	for _, stored := range c.sections {
		text.WriteString(strings.Join(append([]string{stored.header}, stored.lines...), "\n ") + "\n!\n")
	}
	return fmt.Sprintf("Building configuration...\n\nCurrent configuration : %d bytes\n! Last configuration change at %s\nhostname %s\n!\n%send\n\n",
		text.Len(), time.Now().Format(time.StampMilli), c.Hostname, text.String())
}
