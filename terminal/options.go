package terminal

import (
	"cmp"
	"io"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// Defaults and limits of a session.
const (
	DefaultColumns    = 120
	DefaultRows       = 24
	MaxColumns        = 512
	MaxRows           = 256
	DefaultBufferSize = 1 << 20
	// MaxWriteBytes is the most that one write takes.
	MaxWriteBytes = 65536
	// MaxSecrets is the most secrets that one session hides.
	MaxSecrets = 256

	connectTimeout = 15 * time.Second
	terminalType   = "vt100"
)

// SSHClient is what an ssh command runs on.
type SSHClient string

// The choices. The default is the OpenSSH client where it can run, and else the built-in one.
const (
	AnySSH    SSHClient = ""
	SystemSSH SSHClient = "system"
	NativeSSH SSHClient = "native"
)

// Options adjusts a session. The zero value is ready to use.
type Options struct {
	// Encoding is the device's character set, such as "gbk" or "latin1". It
	// applies in both directions. The default is UTF-8.
	Encoding string
	// Columns and Rows are the terminal's size.
	Columns, Rows int
	// LineFeed makes Enter send LF instead of CR.
	LineFeed bool
	// AllowLocalExec permits ssh and telnet arguments that run a local program,
	// load a library, write a local file or open a forward.
	AllowLocalExec bool
	// SSHClient chooses between the OpenSSH client and the built-in one.
	SSHClient SSHClient
	// BufferSize is how many bytes of text are kept. The buffer grows to it on demand.
	BufferSize int
	// Reconnect lets a console whose connection has ended connect again at the
	// next write, Read or Exec. Nothing is ever sent twice.
	Reconnect bool
	// Raw, if set, receives the device's bytes as they came. They are NOT redacted.
	Raw io.Writer
	// Display, if set, is a real terminal. It receives the output as UTF-8 with its
	// escape sequences, NOT redacted, and cursor queries are left to it.
	Display io.Writer
}

// resolve fills in defaults and looks up the encoding.
func (o Options) resolve() (Options, encoding.Encoding, error) {
	o.Columns, o.Rows = cmp.Or(o.Columns, DefaultColumns), cmp.Or(o.Rows, DefaultRows)
	if o.BufferSize <= 0 {
		o.BufferSize = DefaultBufferSize
	}
	if err := checkSize(o.Columns, o.Rows); err != nil {
		return o, nil, err
	}
	charset, err := htmlindex.Get(cmp.Or(o.Encoding, "utf-8"))
	if err == nil {
		o.Encoding, err = htmlindex.Name(charset)
	}
	if err != nil || strings.HasPrefix(o.Encoding, "utf-16") || o.Encoding == "replacement" {
		return o, nil, CommandError.Errorf("encoding %q is not one that terminals use; try utf-8, gbk, big5, shift_jis, euc-kr or latin1", o.Encoding)
	}
	return o, charset, nil
}

func checkSize(columns, rows int) error {
	if columns < 2 || columns > MaxColumns || rows < 2 || rows > MaxRows {
		return SessionError.Errorf("a terminal has 2 to %d columns and 2 to %d rows, not %d and %d", MaxColumns, MaxRows, columns, rows)
	}
	return nil
}
