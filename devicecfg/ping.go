package devicecfg

import (
	"cmp"
	"context"
	"errors"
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
	if !hostOrAddress().MatchString(address) {
		return PingResult{}, fmt.Errorf("%q is not an address or a host name", address)
	}
	var batch Batch
	targets := []Target{target}
	if err := batch.check(targets); err != nil {
		return PingResult{}, err
	}
	var received int
	result := batch.run(ctx, targets, func(ctx context.Context, _ int, result *Result) error {
		return p.atPrompt(ctx, target, batch.options(), result, func(conn *console.Conn) (err error) {
			if err := prepare(ctx, conn, false); err != nil {
				return err
			}
			result.Output, received, err = p.ping(ctx, conn, target, address)
			return err
		})
	})[0]
	if result.Failed() {
		return PingResult{Output: result.Output}, errors.New(result.Error)
	}
	return PingResult{Received: received, Output: result.Output}, nil
}

func (p *Pool) ping(ctx context.Context, conn *console.Conn, target Target, address string) (output string, received int, err error) {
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
	err = p.audited("device_show", target, []string{command}, func() (err error) {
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
