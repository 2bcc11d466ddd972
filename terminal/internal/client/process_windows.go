package client

import (
	"errors"
	"fmt"
	"io"
)

// Process is a running program's terminal. None can be started on Windows.
type Process struct{ io.ReadWriteCloser }

// Path returns where the named client is installed. On Windows it always fails.
func Path(name string) (string, error) {
	return "", fmt.Errorf("%w: the %s client needs a pseudo-terminal, which gns3kit lacks on Windows; the built-in clients work: ssh, and telnet without options", errors.ErrUnsupported, name)
}

// Start says that it cannot work on Windows.
func (p Program) Start(string, int, int) (*Process, error) {
	_, err := Path(p.name)
	return nil, err
}
