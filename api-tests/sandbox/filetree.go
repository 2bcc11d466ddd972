package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// fileTree gathers an image's files from unpacked packages.
type fileTree struct {
	packages, root string
}

func (t fileTree) path(name string) string { return filepath.Join(t.root, name) }

func (t fileTree) write(files map[string]string) (err error) {
	for name, content := range files {
		err = errors.Join(err, writeFile(t.path(name), []byte(content), 0o644))
	}
	return err
}

func (t fileTree) add(root, path string, patterns ...string) error {
	source, err := findOne(root, patterns...)
	if err != nil {
		return err
	}
	return copyFile(source, t.path(path))
}

// addProgram copies a program with its shared libraries and their loader.
func (t fileTree) addProgram(ctx context.Context, path string, patterns ...string) error {
	program, err := findOne(t.packages, patterns...)
	if err != nil {
		return err
	}
	ldd := exec.CommandContext(ctx, "ldd", program)
	ldd.Env = append(os.Environ(), "LD_LIBRARY_PATH="+LibraryPath(t.packages)+":"+filepath.Join(t.packages, "usr/lib/x86_64-linux-gnu/frr"))
	listing, err := output(ldd)
	if err != nil {
		return err
	}
	if strings.Contains(listing, "not found") {
		return fmt.Errorf("%s lacks a library:\n%s", program, listing)
	}
	errs := []error{copyFile(program, t.path(path))}
	for _, match := range regexp.MustCompile(`(?m)^\s*(?:(\S+) => )?(/.*) \(0x`).FindAllStringSubmatch(listing, -1) {
		name, library := match[1], match[2]
		target := filepath.Join("libraries", name)
		if name == "" {
			target = library // The loader is named by its full path.
		}
		errs = append(errs, copyFile(library, t.path(target)))
	}
	return errors.Join(errs...)
}

// shell runs a script in the tree, with argument as its $0.
func (t fileTree) shell(ctx context.Context, script, argument string) error {
	command := exec.CommandContext(ctx, "sh", "-ec", script, argument)
	command.Dir = t.root
	_, err := output(command)
	return err
}
