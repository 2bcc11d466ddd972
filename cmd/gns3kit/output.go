package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gns3kit/gns3kit/tools"
)

// private is the mode of a file that may hold passwords.
const private os.FileMode = 0o600

// printJSON prints a result on one line, encoded as the tools encode theirs.
func printJSON(out io.Writer, result any) error {
	text, err := tools.Encode(result)
	if err == nil {
		_, err = fmt.Fprintln(out, text)
	}
	return err
}

// writeOutput writes a file, and its folder, if a name was given.
func writeOutput(name string, content []byte, mode os.FileMode) error {
	if name == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	// WriteFile leaves the mode of a file that exists.
	if old, err := os.Stat(name); err == nil && old.Mode().IsRegular() && mode == private {
		if err := os.Chmod(name, private); err != nil {
			return err
		}
	}
	return os.WriteFile(name, content, mode)
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// deliver writes content to a file and says so or, without one, to standard output.
func deliver(cmd *cobra.Command, name string, content []byte, mode os.FileMode) error {
	if name != "" && name != "-" {
		if err := writeOutput(name, content, mode); err != nil {
			return err
		}
		content = []byte("wrote " + name + "\n")
	}
	_, err := cmd.OutOrStdout().Write(content)
	return err
}
