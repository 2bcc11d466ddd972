// Command gns3kit controls a GNS3 server and network devices from an MCP client, a CI job or a shell.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

// errFailed gives exit code 1: the command ran, and a device, item or test failed. Returned bare, it prints nothing,
// as the results have said it. Any other error gives exit code 2.
var errFailed = errors.New("failed")

func main() {
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal lets a command put things back; a second one ends it at once.
	context.AfterFunc(ctx, stop)
	// A terminal that closes sends several hangups, so none of them counts as the second signal. nohup ignores them.
	if !signal.Ignored(syscall.SIGHUP) {
		var release context.CancelFunc
		ctx, release = signal.NotifyContext(ctx, syscall.SIGHUP)
		defer release()
	}

	err := newRootCommand().ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if err.Error() != errFailed.Error() {
		fmt.Fprintln(os.Stderr, "gns3kit:", err)
	}
	if errors.Is(err, errFailed) {
		return 1
	}
	return 2
}
