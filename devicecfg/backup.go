package devicecfg

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/internal/configtree"
	"github.com/gns3kit/gns3kit/templates/textfile"
	"github.com/gns3kit/gns3kit/terminal/stream"
)

// BackupOptions adjusts Backup.
type BackupOptions struct {
	Batch
	// Dir receives NAME.cfg for each device, escaped as in a URL. Without it each configuration is the Output.
	Dir string
}

// backupFile returns the path of a device's backup: its name, escaped as in a URL, and ".cfg".
func backupFile(dir, device string) string {
	return filepath.Join(dir, strings.ReplaceAll(url.PathEscape(device), ":", "%3A")+".cfg")
}

// Backup reads each running configuration, without its volatile lines. A file is replaced only by a complete one.
func (p *Pool) Backup(ctx context.Context, targets []Target, options BackupOptions) ([]Result, error) {
	targets, err := options.distinctFiles(targets, options.Dir)
	if err == nil && options.Dir != "" {
		err = os.MkdirAll(options.Dir, 0o700)
	}
	if err != nil {
		return nil, err
	}
	return p.each(ctx, targets, options.Batch, func(ctx context.Context, _ int, s *Session, result *Result) error {
		running, err := s.Running(ctx)
		if err != nil || options.Dir == "" {
			result.Output = running
			return err
		}
		path := backupFile(options.Dir, s.target.Name)
		if err := s.checkEnd(ctx, running, path); err != nil {
			return err
		}
		if err := writeAtomically(path, running); err != nil {
			return fmt.Errorf("cannot write the backup: %w", err)
		}
		result.File, result.Output = path, fmt.Sprintf("%d lines", strings.Count(running, "\n"))
		return nil
	}), nil
}

// checkEnd guards the old backup on a platform that does not mark the end of its configuration. A new one that lacks
// the old one's last line is read again, and one that merely stops far short of it is taken to be cut off.
func (s *Session) checkEnd(ctx context.Context, running, path string) error {
	rules := s.conn.Platform.Running
	old, err := textfile.Read(path, MaxOutputBytes)
	if err != nil || len(rules.Complete)+len(rules.Extract) > 0 {
		return nil //nolint:nilerr // there is no old backup to lose
	}
	oldLines := splitLines(strings.TrimSpace(old))
	if strings.Contains(running, oldLines[len(oldLines)-1]+"\n") {
		return nil
	}
	const fewLines = 3
	lost := len(oldLines) - strings.Count(running, "\n")
	if strings.HasPrefix(strings.Join(oldLines, "\n"), strings.TrimSpace(running)) && (lost > max(fewLines, len(oldLines)/10) || !strings.HasPrefix(strings.Join(oldLines, "\n"), running)) {
		return fmt.Errorf("the configuration seems cut off: it is the start of %s, without its end; if that is right, remove the file", path)
	}
	again, err := s.Running(ctx)
	if err == nil && configtree.Parse(s.conn.Platform, again).Diff(running) != "" {
		err = errors.New("the configuration seems cut off: reading it again gave another")
	}
	return err
}

// distinctFiles checks the targets, and that no two would share a file where letter case is ignored.
func (b Batch) distinctFiles(targets []Target, dir string) ([]Target, error) {
	targets, err := b.distinct(targets)
	if err != nil {
		return nil, err
	}
	names := map[string]string{}
	for _, target := range targets {
		folded := strings.ToLower(target.Name)
		if other, taken := names[folded]; taken && dir != "" {
			return nil, fmt.Errorf("devices %q and %q would share a file on some systems; rename one", other, target.Name)
		}
		names[folded] = target.Name
	}
	return targets, nil
}

func writeAtomically(path, text string) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".backup-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// Running returns the running configuration as a backup file holds it, secrets and all.
func (s *Session) Running(ctx context.Context) (string, error) {
	conn, err := s.ready(ctx, true)
	if err != nil {
		return "", err
	}
	return configtree.Fetch(conn.Platform, func(command string) (string, error) {
		output, err := conn.Show(ctx, command)
		if err != nil {
			err = fmt.Errorf("%.60q: %w", command, s.failed(err))
		}
		return output, err
	})
}

// Backups says where the configurations to compare with, or to restore, are.
type Backups struct {
	// Configs holds them by device name. Dir, as Backup wrote it, serves for the other devices.
	Configs map[string]string
	Dir     string
}

// read returns each target's configuration. One that is missing fails that device alone.
func (b Backups) read(targets []Target) ([]string, error) {
	if b.Dir != "" {
		if _, err := os.ReadDir(b.Dir); err != nil {
			return nil, fmt.Errorf("cannot read the folder of backups: %w", err)
		}
	}
	configs := make([]string, len(targets))
	for i := range targets {
		target := &targets[i]
		config, given := b.Configs[target.Name]
		switch {
		case target.Err != nil:
			continue
		case !given && b.Dir == "":
			return nil, fmt.Errorf("there is no configuration for %q; give its text or a folder of backups", target.Name)
		case !given:
			config, target.Err = textfile.Read(backupFile(b.Dir, target.Name), MaxOutputBytes)
		}
		if configs[i] = config; target.Err == nil && strings.TrimSpace(config) == "" {
			target.Err = errors.New("its backup is empty")
		}
	}
	return configs, nil
}

func (b Backups) fileOf(target Target) string {
	if _, given := b.Configs[target.Name]; given {
		return ""
	}
	return backupFile(b.Dir, target.Name)
}

// asSaved hides the secrets in running if they are hidden in the backup, as in one that came from a Result.
func asSaved(target Target, saved, running string) string {
	if strings.Contains(saved, stream.Redacted) {
		return target.redactor()(running)
	}
	return running
}

// DiffOptions adjusts Diff.
type DiffOptions struct {
	Batch
	Backups
	// Partial only checks that each device holds the lines, which may be a script. Output then lists those that it does not.
	Partial bool
}

// Diff compares each backup with the running configuration. A difference is not a failure: it sets Differs,
// and Output is a unified diff in which "+" marks what only the device has.
func (p *Pool) Diff(ctx context.Context, targets []Target, options DiffOptions) ([]Result, error) {
	targets, err := options.distinctFiles(targets, options.Dir)
	if err != nil {
		return nil, err
	}
	saved, err := options.read(targets)
	if err != nil {
		return nil, err
	}
	return p.each(ctx, targets, options.Batch, func(ctx context.Context, device int, s *Session, result *Result) error {
		result.File = options.fileOf(s.target)
		running, err := s.Running(ctx)
		if err == nil && options.Partial {
			err = checkIsCommands(s.conn.Platform)
		}
		if err != nil {
			return err
		}
		if running = asSaved(s.target, saved[device], running); running == saved[device] {
			result.Differs = new(false)
			return nil
		}
		tree := configtree.Parse(s.conn.Platform, running)
		if options.Partial {
			for _, difference := range tree.Lacks(tree.Read(saved[device], configtree.Part)) {
				result.Output += difference.String() + "\n"
			}
		} else {
			result.Output = tree.Diff(saved[device])
		}
		result.Differs = new(result.Output != "")
		return nil
	}), nil
}
