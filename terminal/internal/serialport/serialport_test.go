package serialport

import (
	"fmt"
	"strings"
	"testing"

	"go.bug.st/serial"
)

func TestParse(t *testing.T) {
	for line, want := range map[string]serial.Mode{
		"d":             {BaudRate: 9600, DataBits: 8},
		"d 115200":      {BaudRate: 115200, DataBits: 8},
		"d 4000000 7e2": {BaudRate: MaxBaud, DataBits: 7, Parity: serial.EvenParity, StopBits: serial.TwoStopBits},
	} {
		if got, err := Parse(strings.Fields(line)); err != nil || got.mode != want {
			t.Errorf("%s: %+v, %v", line, got, err)
		}
	}
	for _, line := range []string{"", "d 0", "d -1", "d 4000001", "d 0x10", "d fast", "d 9600 9N1", "d 9600 8X1", "d 9600 8N3", "d 9600 8N1 x"} {
		if _, err := Parse(strings.Fields(line)); err == nil {
			t.Errorf("%q was accepted", line)
		}
	}
}

func Example() {
	settings, err := Parse([]string{"/dev/ttyUSB0", "115200", "8N1"})
	fmt.Println(settings.Device, err) // Open(settings) gives the line
	// Output: /dev/ttyUSB0 <nil>
}
