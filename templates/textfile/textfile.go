// Package textfile is the one place where a user's file becomes text.
package textfile

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Read returns the text of a file of at most limit bytes, with "\n" line ends.
// The file is UTF-8, or UTF-16 with a byte order mark.
func Read(path string, limit int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	return read(file, path, limit)
}

// ReadFS is Read for a file in files.
func ReadFS(files fs.FS, name string, limit int64) (string, error) {
	file, err := files.Open(name)
	if err != nil {
		return "", err
	}
	return read(file, name, limit)
}

func read(file io.ReadCloser, path string, limit int64) (string, error) {
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return "", err
	}
	if int64(len(raw)) > limit {
		return "", fmt.Errorf("%s is larger than the limit of %s; split it", path, humanize.IBytes(uint64(limit)))
	}
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), raw)
	before, _, hasNUL := bytes.Cut(text, []byte{0})
	if err != nil || hasNUL {
		line := bytes.Count(before, []byte("\n")) + 1
		return "", fmt.Errorf("%s line %d has a NUL or other byte that is not UTF-8 text; save the file as UTF-8", path, line)
	}
	return UnixLines(string(text)), nil
}

// UnixLines turns CR LF and CR line ends into LF.
func UnixLines(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return lineEnds.Replace(text)
}
