//go:build linux

// Sandbox keeps a GNS3 server running in the background, for trying gns3kit by hand.
//
//	sandbox start [-port 3080] [-version 3.0.6] [-tls] [-second-compute] [-docker] [-nodes 200]
//	sandbox stop
//	sandbox install    fetch every version that the tests use
//	sandbox run ...    like start, in the foreground
package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

const usage = "usage: sandbox start|run [FLAGS] | stop | install"

func main() {
	log.SetFlags(0)
	log.SetPrefix("sandbox: ")
	if err := dispatch(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func dispatch(args []string) error {
	cache, err := sandbox.CacheDir()
	if err != nil {
		return err
	}
	if len(args) == 0 {
		return errors.New(usage)
	}
	var options sandbox.Options
	flags := flag.NewFlagSet("sandbox", flag.ExitOnError)
	version := flags.String("version", string(sandbox.V30), fmt.Sprint("gns3-server release: ", sandbox.V22, ", ", sandbox.V30, " or ", sandbox.V31))
	pidFile := flags.String("pid-file", filepath.Join(cache, "background.pid"), "file that the running sandbox keeps locked")
	flags.IntVar(&options.Port, "port", 3080, "port on 127.0.0.1; 0 picks a free one")
	flags.BoolVar(&options.TLS, "tls", false, "serve HTTPS with a private certificate authority")
	flags.BoolVar(&options.SecondCompute, "second-compute", false, "add a compute named "+sandbox.SecondCompute)
	flags.BoolVar(&options.Docker, "docker", os.Geteuid() == 0, "run Docker nodes too, which needs root")
	flags.IntVar(&options.Nodes, "nodes", sandbox.DefaultNodes, "open nodes to reserve ports for")
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	options.Version = sandbox.Version(*version)
	switch args[0] {
	case "start":
		return start(args[1:])
	case "run":
		return run(flock.New(*pidFile), options)
	case "stop":
		return stop(flock.New(*pidFile))
	case "install":
		return sandbox.Install(context.Background(), sandbox.V22, sandbox.V30, sandbox.V31)
	}
	return errors.New(usage)
}

const readyMark = "Stop it with: make sandbox-stop"

// start shows what a detached `run` prints until that is ready or has failed.
func start(args []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	command := exec.Command(self, append([]string{"run"}, args...)...)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	messages, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	command.Stderr = command.Stdout
	if err := command.Start(); err != nil {
		return err
	}
	for lines := bufio.NewScanner(messages); lines.Scan(); {
		fmt.Println(lines.Text())
		if lines.Text() == readyMark {
			return nil
		}
	}
	return fmt.Errorf("not started: %w", command.Wait())
}

func run(owner *flock.Flock, options sandbox.Options) error {
	ctx, cancel := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer cancel()
	if free, err := owner.TryLock(); err != nil || !free {
		return cmp.Or(err, errors.New("already running; end it with: make sandbox-stop"))
	}
	defer owner.Close()
	if err := os.WriteFile(owner.Path(), []byte(strconv.Itoa(os.Getpid())), 0o600); err != nil {
		return err
	}
	server, err := sandbox.Start(ctx, options)
	if err != nil {
		return err
	}
	defer server.Stop()
	fmt.Printf("GNS3 %s is running at %s, with the templates FRR, VPCS and Ethernet switch.\n", server.Version, server.URL)
	if options.Docker {
		fmt.Println("Its Docker templates are FRR-docker, Linux and Linux-iproute2.")
	}
	fmt.Printf("Connect with: export %s\nLog: %s\n%s\n", strings.Join(server.Env(), " "), server.LogFile, readyMark)
	<-ctx.Done()
	return nil
}

// stop signals only the process that holds the lock, so a stale file harms nobody.
func stop(owner *flock.Flock) error {
	defer owner.Close()
	if free, err := owner.TryLock(); err != nil || free {
		fmt.Println("No sandbox is running.")
		return err
	}
	text, err := os.ReadFile(owner.Path())
	if err != nil {
		return err
	}
	pid, err := strconv.Atoi(string(text))
	if err != nil {
		return fmt.Errorf("%s names no process: %w", owner.Path(), err)
	}
	if err := syscall.Kill(pid, syscall.SIGTERM); err != nil {
		return err
	}
	if err := owner.Lock(); err != nil {
		return err
	}
	fmt.Println("The sandbox has stopped.")
	return nil
}
