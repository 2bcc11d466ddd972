package platform

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

const (
	// FolderVariable names the environment variable that holds the folder of the user's own definitions.
	FolderVariable = "GNS3KIT_PLATFORMS"
	// MaxDefinitionBytes limits one definition file.
	MaxDefinitionBytes = 1 << 20

	commonName = "common"
)

// Registry is a set of platforms. Each is parsed when it is first asked for.
type Registry struct {
	sources map[string]source
	mutex   sync.Mutex
	parsed  map[string]*Platform
	unknown func() (*Platform, error)
}

// Default is the built-in platforms and those in the folder that GNS3KIT_PLATFORMS names.
var Default = sync.OnceValues(func() (*Registry, error) { return Load(os.Getenv(FolderVariable)) })

// Lookup finds a platform in the Default registry by its name or an alias.
func Lookup(name string) (*Platform, error) {
	registry, err := Default()
	if err != nil {
		return nil, err
	}
	return registry.Lookup(name)
}

// Names lists the platforms in alphabetical order.
func (r *Registry) Names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.sources)), func(name string) bool { return name == commonName })
}

// All returns every platform, in the order of Names.
func (r *Registry) All() ([]*Platform, error) {
	var all []*Platform
	for _, name := range r.Names() {
		found, err := r.named(name)
		if err != nil {
			return nil, err
		}
		all = append(all, found)
	}
	return all, nil
}

// Lookup finds a platform by its name or an alias, in any letter case and with Netmiko's transport suffixes.
func (r *Registry) Lookup(name string) (*Platform, error) {
	wanted := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
	for _, suffix := range []string{"_telnet", "_ssh", "_serial"} {
		wanted = strings.TrimSuffix(wanted, suffix)
	}
	if _, found := r.sources[wanted]; found && wanted != commonName {
		return r.named(wanted)
	}
	all, err := r.All()
	if err != nil {
		return nil, err
	}
	for _, candidate := range all {
		if slices.Contains(candidate.Aliases, wanted) {
			return candidate, nil
		}
	}
	return nil, fmt.Errorf("platform %q is not one of %s%s", name, strings.Join(r.Names(), ", "), nearest.Hint(wanted, r.Names()))
}

// Guess returns the one platform that a template or image name points to, or "".
func (r *Registry) Guess(description string) (string, error) {
	all, err := r.All()
	all = slices.DeleteFunc(all, func(candidate *Platform) bool { return !candidate.Detect.Names.Match(description) })
	if len(all) != 1 {
		return "", err
	}
	return all[0].Name, nil
}

// Unknown returns a platform that recognises the prompts and text blocks of all the others,
// good for reaching a prompt and asking the device what it is.
func (r *Registry) Unknown() (*Platform, error) { return r.unknown() }

func (r *Registry) buildUnknown() (*Platform, error) {
	all, err := r.All()
	if err != nil {
		return nil, err
	}
	common, err := r.named(commonName)
	if err != nil {
		return nil, err
	}
	unknown := *common
	unknown.Name = ""
	unknown.Keys.Clear = ""
	for _, known := range all {
		unknown.Prompt.Shape = slices.Concat(unknown.Prompt.Shape, known.Prompt.Shape)
		unknown.Login.Busy = slices.Concat(unknown.Login.Busy, known.Login.Busy[:max(0, len(known.Login.Busy)-len(common.Login.Busy))])
		unknown.Login.Dialogs = slices.Concat(known.Login.Dialogs[:len(known.Login.Dialogs)-len(common.Login.Dialogs)], unknown.Login.Dialogs)
		unknown.Config.Blocks = slices.Concat(unknown.Config.Blocks, known.Config.Blocks)
	}
	return &unknown, nil
}

func (r *Registry) named(name string) (*Platform, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.parse(name, nil)
}

func (r *Registry) parse(name string, descendants []string) (*Platform, error) {
	if parsed, found := r.parsed[name]; found {
		return parsed, nil
	}
	from, found := r.sources[name]
	if !found || slices.Contains(descendants, name) {
		return nil, fmt.Errorf("like: %q must name another platform%s", name, nearest.Hint(name, r.Names()))
	}
	parsed, err := r.decode(name, from, append(descendants, name))
	if err == nil && name != commonName {
		err = parsed.check()
	}
	if err != nil {
		return nil, fmt.Errorf("platform file %s: %w", from.path, err)
	}
	parsed.wholeLogs = nil
	for _, log := range parsed.Logs {
		parsed.wholeLogs = append(parsed.wholeLogs, regexp.MustCompile(`^(?:`+log.String()+`)`))
	}
	r.parsed[name] = parsed
	return parsed, nil
}

// decode reads a definition on top of the one it extends.
func (r *Registry) decode(name string, from source, descendants []string) (*Platform, error) {
	head := struct {
		Like string `yaml:"like"`
	}{Like: commonName}
	if len(bytes.TrimSpace(from.text)) == 0 {
		if from.folder == nil {
			return nil, errors.New("it is empty")
		}
		from.text = []byte("{}")
	}
	if err := yaml.Unmarshal(from.text, &head); err != nil {
		return nil, err
	}
	var decoded Platform
	switch {
	case from.overrides != nil:
		base, err := r.decode(name, *from.overrides, descendants)
		if err != nil {
			return nil, err
		}
		decoded = *base
	case name != commonName:
		base, err := r.parse(head.Like, descendants)
		if err != nil {
			return nil, err
		}
		decoded = *base
		decoded.Aliases, decoded.Detect = nil, Detect{Command: base.Detect.Command, InConfig: base.Detect.InConfig}
	}
	decoded.Name = name
	if from.folder != nil {
		decoded.folders = slices.Concat([]fs.FS{from.folder}, decoded.folders)
	}
	return &decoded, yaml.Load(from.text, &decoded, yaml.WithKnownFields())
}

func (p *Platform) check() error {
	if len(p.Prompt.Shape) == 0 {
		return errors.New("prompt.shape is missing; give it, or start from another platform with like")
	}
	for _, shape := range p.Prompt.Shape {
		if !strings.HasPrefix(shape.String(), "^") || shape.MatchString("") {
			return fmt.Errorf("prompt.shape %q must start with ^ and must not match an empty line", shape)
		}
	}
	if p.Keys.Enter == "" || p.Keys.Cancel == "" {
		return errors.New("keys.enter and keys.cancel cannot be empty")
	}
	if len(p.Config.Enter) > 0 && (len(p.Config.Leave) == 0 || len(p.Prompt.Config) == 0) {
		return errors.New("config.enter needs config.leave and prompt.config")
	}
	if len(p.Config.Commit) > 0 && (len(p.Config.Discard) == 0 || len(p.Prompt.Candidate) == 0) {
		return errors.New("config.commit needs config.discard and prompt.candidate")
	}
	return nil
}
