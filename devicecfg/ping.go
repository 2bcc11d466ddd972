package devicecfg

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
)

// PingResult is the outcome of a ping that ran.
type PingResult struct {
	// Received counts the replies. Zero means that the device tried, or has no route: the address is not reachable.
	Received int
	Output   string
}

var hostOrAddress = lazyPattern(`^[0-9A-Za-z:][0-9A-Za-z.:_-]{0,252}$`)

// Ping has a device ping an address a few times. An error means that the device could not be asked,
// or that its answer was not that of a ping; it says nothing about the address.
func (p *Pool) Ping(ctx context.Context, target Target, address string) (PingResult, error) {
	s := p.Session(target, 0)
	defer s.Close()
	return s.Ping(ctx, address)
}

// Ping has the device ping an address, as Pool.Ping does.
func (s *Session) Ping(ctx context.Context, address string) (PingResult, error) {
	if !hostOrAddress().MatchString(address) {
		return PingResult{}, fmt.Errorf("%q is not an address or a host name", address)
	}
	var received int
	result, err := s.report(func(result *Result) (err error) {
		result.Output, received, err = s.ping(ctx, address)
		return err
	})
	return PingResult{Received: received, Output: result.Output}, err
}

func (s *Session) ping(ctx context.Context, address string) (output string, received int, err error) {
	conn, err := s.ready(ctx, false)
	if err != nil {
		return "", 0, err
	}
	command := conn.Platform.Ping.Command
	if strings.Contains(address, ":") {
		command = cmp.Or(conn.Platform.Ping.Command6, command)
	}
	if command == "" {
		return "", 0, fmt.Errorf("the platform %s defines no ping", conn.Platform.Name)
	}
	command = strings.ReplaceAll(command, "{address}", address)
	if err := console.CheckCommand(conn.Platform, command); err != nil {
		return "", 0, fmt.Errorf("%q: %w", command, err)
	}
	err = s.audited("device_show", []string{command}, func() (err error) {
		output, err = conn.Run(ctx, command)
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
