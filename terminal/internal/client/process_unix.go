//go:build unix

package client

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// exitGrace is how long a program gets to end by itself.
const exitGrace = 500 * time.Millisecond

// Process is a running program's terminal.
type Process struct {
	name    string
	command *exec.Cmd
	master  *os.File
	// exited starts the wait on first use, as a waiting goroutine holds a thread.
	exited func() <-chan struct{}
}

// Path returns where the named client is installed.
func Path(name string) (string, error) { return exec.LookPath(name) }

// Start runs the program on a terminal of the given type and size. The program
// ends with this process, even if that is killed.
func (p Program) Start(terminalType string, columns, rows int) (*Process, error) {
	path, err := Path(p.name)
	if err != nil {
		return nil, err
	}
	master, slave, err := openPTY(columns, rows)
	if err != nil {
		return nil, fmt.Errorf("cannot open a pseudo-terminal: %w", err)
	}
	defer slave.Close()
	command := exec.Command(path, p.args...)
	command.Env = slices.Concat(p.env, []string{"TERM=" + terminalType})
	command.Stdin, command.Stdout, command.Stderr = slave, slave, slave
	// As the terminal's owner, the program is hung up on when the master closes.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := startTied(command); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start %s: %w", p.name, err), master.Close())
	}
	exited := sync.OnceValue(func() <-chan struct{} {
		done := make(chan struct{})
		go func() {
			defer close(done)
			_ = command.Wait() // Exit reads the outcome from ProcessState
		}()
		return done
	})
	return &Process{p.name, command, master, exited}, nil
}

// openPTY returns a master that the runtime polls. The library's own is
// blocking, so it would hold a thread and Close would not end a Read.
func openPTY(columns, rows int) (master, slave *os.File, err error) {
	blocking, slave, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer blocking.Close()
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, nil, errors.Join(err, slave.Close())
	}
	err = unix.SetNonblock(fd, true)
	master = os.NewFile(uintptr(fd), "pty")
	if err := errors.Join(err, setSize(master, columns, rows)); err != nil {
		return nil, nil, errors.Join(err, master.Close(), slave.Close())
	}
	return master, slave, nil
}

func setSize(master *os.File, columns, rows int) error {
	raw, err := master.SyscallConn()
	if err != nil {
		return err
	}
	controlErr := raw.Control(func(fd uintptr) {
		err = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(columns), Row: uint16(rows)})
	})
	return errors.Join(controlErr, err)
}

// Read returns io.EOF once the program has left the terminal.
func (p *Process) Read(buffer []byte) (int, error) {
	n, err := p.master.Read(buffer)
	if errors.Is(err, syscall.EIO) || errors.Is(err, io.EOF) {
		p.awaitExit() // a hang-up now would replace its exit code
		err = io.EOF
	}
	return n, err
}

func (p *Process) Write(data []byte) (int, error) { return p.master.Write(data) }

// Resize changes the terminal's size, which the program passes on.
func (p *Process) Resize(columns, rows int) error { return setSize(p.master, columns, rows) }

// Close hangs up, and kills the program and its children if that does not end it.
func (p *Process) Close() error {
	err := p.master.Close()
	if !p.awaitExit() {
		_ = syscall.Kill(-p.command.Process.Pid, syscall.SIGKILL) // fails only if it has just ended
		<-p.exited()
	}
	return err
}

func (p *Process) awaitExit() bool {
	select {
	case <-p.exited():
		return true
	case <-time.After(exitGrace):
		return false
	}
}

// Exit waits for the program's exit code, which is 128+N after signal N. Any
// code but 0 comes with an error, explained from the program's last output.
func (p *Process) Exit(lastOutput string) (int, error) {
	<-p.exited()
	code := p.command.ProcessState.ExitCode()
	if status, ok := p.command.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		code = 128 + int(status.Signal())
	}
	return code, exitError(p.name, code, lastOutput)
}
