// Package serialport opens local serial lines as byte streams whose pending
// reads and writes end when they are closed.
package serialport

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.bug.st/serial"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

const (
	defaultBaud = 9600
	// MaxBaud is the highest speed accepted.
	MaxBaud = 4_000_000
	// breakLength is enough for the boot monitors that look for a BREAK.
	breakLength = 500 * time.Millisecond
)

// Settings name a line and its framing. There is no flow control.
type Settings struct {
	Device string
	mode   serial.Mode
}

// Parse reads DEVICE [BAUD] [FRAMING]. The defaults are 9600 and 8N1.
func Parse(args []string) (Settings, error) {
	if len(args) == 0 || len(args) > 3 || args[0] == "" {
		return Settings{}, errors.New("serial takes DEVICE [BAUD] [FRAMING], such as /dev/ttyUSB0 9600 8N1")
	}
	settings := Settings{args[0], serial.Mode{BaudRate: defaultBaud, DataBits: 8}}
	if len(args) > 1 {
		baud, err := strconv.ParseUint(args[1], 10, 32)
		if err != nil || baud < 1 || baud > MaxBaud {
			return Settings{}, fmt.Errorf("baud rate %q is not a whole number from 1 to %d", args[1], MaxBaud)
		}
		settings.mode.BaudRate = int(baud)
	}
	if len(args) > 2 && !setFraming(&settings.mode, strings.ToUpper(args[2])) {
		return Settings{}, fmt.Errorf("framing %q is not data bits (5-8), parity (N, E, O, M, S) and stop bits (1, 2), such as 8N1 or 7E1", args[2])
	}
	return settings, nil
}

func setFraming(mode *serial.Mode, framing string) bool {
	if len(framing) != 3 || framing[0] < '5' || framing[0] > '8' {
		return false
	}
	parity, parityKnown := map[byte]serial.Parity{
		'N': serial.NoParity, 'O': serial.OddParity, 'E': serial.EvenParity, 'M': serial.MarkParity, 'S': serial.SpaceParity,
	}[framing[1]]
	stopBits, stopKnown := map[byte]serial.StopBits{'1': serial.OneStopBit, '2': serial.TwoStopBits}[framing[2]]
	mode.DataBits, mode.Parity, mode.StopBits = int(framing[0]-'0'), parity, stopBits
	return parityKnown && stopKnown
}

// List returns this machine's serial ports.
func List() ([]string, error) {
	ports, err := serial.GetPortsList()
	if err != nil {
		return nil, fmt.Errorf("cannot list serial ports: %w", err)
	}
	return append([]string{}, ports...), nil
}

// Port is an open serial line.
type Port struct {
	port      serial.Port
	closed    chan struct{}
	closeOnce sync.Once
}

// Open opens the line for this process alone.
func Open(settings Settings) (*Port, error) {
	if err := checkDevice(settings.Device); err != nil {
		return nil, err
	}
	port, err := serial.Open(settings.Device, &settings.mode)
	if err == nil {
		return &Port{port: port, closed: make(chan struct{})}, nil
	}
	advice := ""
	if portErr, ok := errors.AsType[*serial.PortError](err); ok {
		advice = map[serial.PortErrorCode]string{
			serial.PermissionDenied: "; add your user to the group that owns it (often dialout)",
			serial.PortBusy:         "; close the session or program that has it open",
		}[portErr.Code()]
	}
	return nil, fmt.Errorf("cannot open %s: %w%s", settings.Device, err, advice)
}

func checkDevice(device string) error {
	if runtime.GOOS == "windows" { // COM ports are not files
		return nil
	}
	info, err := os.Stat(device)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		ports, _ := List()
		return fmt.Errorf("there is no serial device %s%s", device, nearest.Hint(device, ports))
	case err != nil:
		return err
	case info.Mode()&fs.ModeCharDevice == 0:
		return fmt.Errorf("%s is not a character device", device)
	}
	return nil
}

func (p *Port) Read(buffer []byte) (n int, err error) {
	// The library waits with select(2), and panics on a descriptor beyond its set.
	defer func() {
		if recover() != nil {
			err = errors.New("too many files are open for a serial port; close some sessions")
		}
	}()
	return p.port.Read(buffer)
}

// Write gives up when the port is closed, which the library's own write does not.
func (p *Port) Write(data []byte) (int, error) {
	type result struct {
		n   int
		err error
	}
	select {
	case <-p.closed:
		return 0, fs.ErrClosed
	default:
	}
	written := make(chan result, 1)
	go func(data []byte) {
		n, err := p.port.Write(data)
		written <- result{n, err}
	}(bytes.Clone(data))
	select {
	case r := <-written:
		return r.n, r.err
	case <-p.closed:
		return 0, fs.ErrClosed
	}
}

// Break holds the line in the BREAK condition for half a second.
func (p *Port) Break() error { return p.port.Break(breakLength) }

// Close releases the line.
func (p *Port) Close() error {
	p.closeOnce.Do(func() { close(p.closed) })
	return p.port.Close()
}
