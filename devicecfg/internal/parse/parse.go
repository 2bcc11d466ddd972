// Package parse turns the output of a show command into JSON: the device's own, or else records from the user's
// ntc-templates folder.
package parse

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// FolderVariable names the environment variable that points to the folder of TextFSM templates and their index.
const FolderVariable = "NET_TEXTFSM"

// MaxFileBytes is the size of the largest index or TextFSM template.
const MaxFileBytes = 4 << 20

// Limits on parsing one output, and on one rule for one line.
const (
	maxTime      = time.Minute
	maxMatchTime = 2 * time.Second
)

var errTooSlow = fmt.Errorf("it ran past the limit of %v", maxTime)

// Output returns output itself if it is a JSON object or array. Otherwise it returns an array of records with
// lower-case field names, as Netmiko does, made by the templates that the index gives for the platform and command.
func Output(ctx context.Context, p *platform.Platform, command, output string) (json.RawMessage, error) {
	if trimmed := strings.TrimSpace(output); strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[") {
		var compact bytes.Buffer
		if json.Compact(&compact, []byte(trimmed)) == nil {
			return compact.Bytes(), nil
		}
	}
	files, err := templateFiles(p, command)
	if err != nil {
		return nil, fmt.Errorf("the output of %q is not JSON, and %w%s", command, err, jsonHint(p, command))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxTime, errTooSlow)
	defer cancel()
	var joined table
	for i, file := range files {
		parsed, err := parseWith(ctx, file, output)
		if err != nil {
			return nil, fmt.Errorf("parsing the output of %q with %s: %w%s", command, filepath.Base(file), err, jsonHint(p, command))
		}
		if i == 0 {
			joined = parsed
		} else {
			joined.extend(parsed)
		}
	}
	return json.Marshal(joined.records)
}

func templateFiles(p *platform.Platform, command string) ([]string, error) {
	folder := os.Getenv(FolderVariable)
	if folder == "" {
		return nil, fmt.Errorf("%s is not set; point it to the templates folder of ntc-templates", FolderVariable)
	}
	// As with Netmiko, the variable may also name the package or the repository around the templates.
	for _, inside := range []string{".", "templates", "ntc_templates/templates"} {
		path := filepath.Join(folder, inside, "index")
		if _, err := os.Stat(path); err == nil {
			return lookUp(path, p, command)
		}
	}
	return nil, fmt.Errorf("%s is %q, which has no index file; point it to the templates folder of ntc-templates", FolderVariable, folder)
}

func jsonHint(p *platform.Platform, command string) string {
	if p.Parse.JSONSuffix == "" || strings.Contains(command, "json") {
		return ""
	}
	return fmt.Sprintf("; the device may answer %q in JSON", command+" "+p.Parse.JSONSuffix)
}
