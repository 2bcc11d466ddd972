package platform

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gns3kit/gns3kit/templates/nearest"
	"github.com/gns3kit/gns3kit/templates/values"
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
	builtin, own map[string][]source

	mutex   sync.Mutex
	parsed  map[string]*Platform
	index   func() ([]indexEntry, error)
	unknown func() (*Platform, error)
}

func newRegistry(builtin map[string][]source) *Registry {
	registry := &Registry{builtin: builtin, parsed: map[string]*Platform{}}
	registry.index, registry.unknown = sync.OnceValues(registry.buildIndex), sync.OnceValues(registry.buildUnknown)
	return registry
}

// Default is the built-in platforms and those in the folder that GNS3KIT_PLATFORMS names.
var Default = sync.OnceValues(func() (*Registry, error) { return Load(os.Getenv(FolderVariable)) })

// Names lists the platforms in alphabetical order.
func (r *Registry) Names() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(r.builtin)), maps.Keys(r.own))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == commonName })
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

// Unknown returns a platform that recognises the prompts and text blocks of all that can be detected,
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
		if len(known.Detect.Output) == 0 {
			continue
		}
		unknown.Prompt.Shape = unknown.Prompt.Shape.with(known.Prompt.Shape)
		unknown.Levels = slices.Concat(unknown.Levels, known.Levels)
		unknown.Login.Busy = unknown.Login.Busy.with(known.Login.Busy)
		unknown.Login.Dialogs = slices.Concat(known.Login.Dialogs[:len(known.Login.Dialogs)-len(common.Login.Dialogs)], unknown.Login.Dialogs)
		unknown.Config.Blocks = slices.Concat(unknown.Config.Blocks, known.Config.Blocks)
	}
	return &unknown, nil
}

// with adds the patterns that p lacks. Platforms share those that they inherit.
func (p Patterns) with(more Patterns) Patterns {
	return slices.Concat(p, slices.DeleteFunc(slices.Clone(more), func(pattern *regexp.Regexp) bool { return slices.Contains(p, pattern) }))
}

func (r *Registry) named(name string) (*Platform, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.parse(name, nil)
}

// sourcesOf returns a platform's definitions in the order in which they apply, and what the first starts from.
// A user's definition extends the built-in one of its name, unless it is like another or is scrapligo's.
func (r *Registry) sourcesOf(name string) (sources []source, like string, err error) {
	readLike := func(root values.Node) error {
		if named := root.Get("like").Text(); named != "" && named != name {
			like = named
		} else if isScrapligo(root) {
			like = commonName
		}
		return nil
	}
	if err := each(r.own[name], readLike); err != nil || like != "" {
		return r.own[name], like, err
	}
	like = commonName
	err = each(identifying(r.builtin[name]), readLike)
	return slices.Concat(r.builtin[name], r.own[name]), like, err
}

func (r *Registry) parse(name string, descendants []string) (*Platform, error) {
	if parsed, found := r.parsed[name]; found {
		return parsed, nil
	}
	sources, like, err := r.sourcesOf(name)
	if err != nil {
		return nil, err
	}
	if len(sources) == 0 || slices.Contains(descendants, name) {
		return nil, fmt.Errorf("like: %q must name another platform%s", name, nearest.Hint(name, r.Names()))
	}
	parsed, err := r.inherit(name, like, append(descendants, name))
	if err == nil {
		if err := parsed.decode(sources); err != nil {
			return nil, err
		}
		err = parsed.finish()
	}
	if err != nil {
		return nil, fmt.Errorf("platform file %s: %w", sources[len(sources)-1].path, err)
	}
	r.parsed[name] = parsed
	return parsed, nil
}

// inherit returns what a definition starts from.
func (r *Registry) inherit(name, like string, descendants []string) (*Platform, error) {
	if name == commonName {
		return &Platform{Name: name}, nil
	}
	var fromScrapligo []source
	if like == likeScrapligo {
		if like, fromScrapligo = commonName, shipped()[name]; fromScrapligo == nil {
			return nil, fmt.Errorf("like: scrapligo has no definition named %q", name)
		}
	}
	base, err := r.parse(like, descendants)
	if err != nil {
		return nil, err
	}
	heir := *base
	heir.Name, heir.Aliases, heir.Detect = name, nil, Detect{Command: base.Detect.Command, InConfig: base.Detect.InConfig}
	err = heir.decode(fromScrapligo)
	// The definition that extends scrapligo's says how to commit and save.
	heir.Unjudged, heir.Save = base.Unjudged, base.Save
	return &heir, err
}

// decode reads definitions, in our format or scrapligo's, over what p holds.
func (p *Platform) decode(sources []source) error {
	for _, from := range sources {
		if from.folder != nil {
			p.folders = slices.Concat([]fs.FS{from.folder}, p.folders)
		}
	}
	return each(sources, func(root values.Node) error {
		if isScrapligo(root) {
			return p.applyScrapligo(root)
		}
		return root.Decode(p)
	})
}

func (p *Platform) finish() error {
	for _, name := range append([]string{p.Name}, p.Aliases...) {
		if err := each(shipped()[name], p.completeFromScrapligo); err != nil {
			return err
		}
	}
	p.wholeLogs = nil
	for _, log := range p.Logs {
		p.wholeLogs = append(p.wholeLogs, regexp.MustCompile(`^(?:`+log.String()+`)`))
	}
	if p.Name == commonName {
		return nil
	}
	return errors.Join(p.check(), p.checkLevels())
}

func (p *Platform) check() error {
	if len(p.Prompt.Shape)+len(p.Levels) == 0 && !p.Prompt.Learn {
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
	if len(p.Config.Enter) > 0 && len(p.Levels) == 0 && (len(p.Config.Leave) == 0 || len(p.Prompt.Config) == 0) {
		return errors.New("config.enter needs config.leave and prompt.config")
	}
	if len(p.Config.Commit) > 0 && (len(p.Config.Discard) == 0 || len(p.Prompt.Candidate) == 0 && p.Status == "") {
		return errors.New("config.commit needs config.discard and prompt.candidate")
	}
	return nil
}
