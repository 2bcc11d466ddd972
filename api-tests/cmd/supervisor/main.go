//go:build linux

// Supervisor runs a command and makes sure that nothing it starts outlives it.
//
//	supervisor COMMAND [ARG...]
//
// When the command exits, standard input closes or SIGTERM arrives, every
// descendant is killed. The starter holds the other end of standard input, so
// the kernel closes it however the starter dies.
package main

import (
	"context"
	"errors"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: supervisor COMMAND [ARG...]")
	}
	if err := supervise(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func supervise(name string, args []string) error {
	// A signal to the starter's process group must not reach the one process that cleans up.
	if _, err := unix.Setsid(); err != nil {
		return err
	}
	// Orphans become our children, even those that left the command's session.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), unix.SIGTERM, unix.SIGINT)
	defer stop()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		cancel()
	}()

	command := exec.CommandContext(ctx, name, args...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	err := command.Run()
	killOrphans()
	if ctx.Err() != nil {
		return nil // The command died because we were asked to end it.
	}
	return err
}

// killOrphans goes down a generation at a time. A child's id cannot be reused
// before we reap it, so no other process is ever signalled.
func killOrphans() {
	for {
		for _, pid := range children() {
			_ = unix.Kill(pid, unix.SIGKILL)
		}
		// Reap in any order: a container's first process ends only after the others in it were reaped.
		reaped, err := unix.Wait4(-1, nil, 0, nil)
		for reaped > 0 {
			reaped, err = unix.Wait4(-1, nil, unix.WNOHANG, nil)
		}
		if errors.Is(err, unix.ECHILD) {
			return
		}
	}
}

func children() []int {
	statuses, _ := filepath.Glob("/proc/[0-9]*/status")
	parentLine := "\nPPid:\t" + strconv.Itoa(os.Getpid()) + "\n"
	var pids []int
	for _, path := range statuses {
		status, err := os.ReadFile(path)
		if err != nil || !strings.Contains(string(status), parentLine) {
			continue
		}
		if pid, err := strconv.Atoi(filepath.Base(filepath.Dir(path))); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}
