package devicecfg

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// PingResult is the outcome of a ping that ran.
type PingResult struct {
	// Received counts the replies. Zero means that the device tried, or has no route: the address is not reachable.
	Received int
	Output   string
}

var (
	hostOrAddress      = lazyPattern(`^[0-9A-Za-z:][0-9A-Za-z.:_-]{0,252}$`)
	addressOrInterface = lazyPattern(`^[0-9A-Za-z:][0-9A-Za-z.:/_-]{0,63}$`)
)

// Ping has a device ping an address a few times. An error means that the device could not be asked,
// or that its answer was not that of a ping; it says nothing about the address.
func (p *Pool) Ping(ctx context.Context, target Target, address string) (PingResult, error) {
	s := p.Session(target, 0)
	defer s.Close()
	return s.Ping(ctx, address)
}

// PingOptions adjusts a ping. A platform that cannot do what one asks refuses the ping.
type PingOptions struct {
	// Count is how many to send, where the platform takes a number; the default is 3.
	Count int
	// Wait is how long a reply may take; the default is a second.
	Wait time.Duration
	// Source is the address or interface to send from.
	Source string
	// Size is that of the whole IP packet, as an MTU counts it.
	Size         int
	DontFragment bool
}

// Ping has the device ping an address, as Pool.Ping does.
func (s *Session) Ping(ctx context.Context, address string) (PingResult, error) {
	return s.PingWith(ctx, address, PingOptions{})
}

// PingWith is Ping with options.
func (s *Session) PingWith(ctx context.Context, address string, options PingOptions) (PingResult, error) {
	if !hostOrAddress().MatchString(address) {
		return PingResult{}, fmt.Errorf("%q is not an address or a host name", address)
	}
	if options.Source != "" && !addressOrInterface().MatchString(options.Source) {
		return PingResult{}, fmt.Errorf("the source %q is not an address or an interface", options.Source)
	}
	var received int
	result, err := s.report(func(result *Result) (err error) {
		result.Output, received, err = s.ping(ctx, address, options)
		return err
	})
	return PingResult{Received: received, Output: result.Output}, err
}

// usualListening is how long a ping that takes no timeout waits for its first reply.
const usualListening = 3 * time.Second

func (o PingOptions) command(on *platform.Platform, address string) (string, error) {
	ping, command, headers := on.Ping, on.Ping.Command, 28
	if strings.Contains(address, ":") {
		command, headers = cmp.Or(ping.Command6, command), 48
	}
	if command == "" {
		return "", fmt.Errorf("the platform %s defines no ping", on.Name)
	}
	if o.Size != 0 && o.Size < headers {
		return "", fmt.Errorf("a ping to %s is at least %d bytes, not %d", address, headers, o.Size)
	}
	wait := max(o.Wait, time.Second)
	// A ping that takes no count is listened to for as long as need be.
	needsWait := wait > time.Second && !strings.Contains(command, "{wait") && !ping.Endless.Match(command) && (ping.Wait != "" || wait > usualListening)
	var words strings.Builder
	for _, option := range []struct {
		asked      bool
		text, what string
	}{
		{needsWait, ping.Wait, fmt.Sprintf("wait %v for a reply", wait)}, {o.Source != "", ping.Source, "take a source"},
		{o.Size != 0, ping.Size, "take a size"}, {o.DontFragment, ping.DontFragment, "forbid fragments"},
	} {
		if option.asked && option.text == "" {
			return "", fmt.Errorf("the ping of %s cannot %s", on.Name, option.what)
		} else if option.asked {
			words.WriteString(" " + option.text)
		}
	}
	if !strings.Contains(command, "{options}") {
		command += "{options}"
	}
	return strings.NewReplacer("{address}", address, "{count}", strconv.Itoa(cmp.Or(o.Count, 3)), "{source}", o.Source,
		"{wait}", strconv.Itoa(int(math.Ceil(wait.Seconds()))), "{wait_ms}", strconv.Itoa(int(wait.Milliseconds())),
		"{size}", strconv.Itoa(o.Size), "{payload}", strconv.Itoa(o.Size-headers),
	).Replace(strings.Replace(command, "{options}", words.String(), 1)), nil
}

func (s *Session) ping(ctx context.Context, address string, options PingOptions) (output string, received int, err error) {
	conn, err := s.ready(ctx, false)
	if err != nil {
		return "", 0, err
	}
	command, err := options.command(conn.Platform, address)
	if err != nil {
		return "", 0, err
	}
	if err := console.CheckCommand(conn.Platform, command); err != nil {
		return "", 0, fmt.Errorf("%q: %w", command, err)
	}
	err = s.audited("device_show", []string{command}, func() (err error) {
		output, err = conn.Ping(ctx, command, options.Wait+time.Duration(cmp.Or(options.Count, 3))*time.Second)
		return err
	})
	received, ran := console.Replies(conn.Platform, output)
	switch {
	case ran && !console.Uncertain(err):
		return output, received, nil
	case err != nil:
		return output, 0, fmt.Errorf("%q: %w", command, err)
	}
	return output, 0, fmt.Errorf("%q did not run: the device answered %q", command, output)
}
