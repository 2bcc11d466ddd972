package inventory

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/inventory/internal/ansible"
	"github.com/gns3kit/gns3kit/devicecfg/inventory/internal/listing"
	"github.com/gns3kit/gns3kit/devicecfg/inventory/internal/nornir"
	"github.com/gns3kit/gns3kit/templates/textfile"
	"github.com/gns3kit/gns3kit/templates/values"
)

// read tells the format by the file's name where that is enough, and else by its shape.
func (inv *Inventory) read(ctx context.Context) error {
	if info, err := os.Stat(inv.path); err == nil && info.IsDir() {
		return inv.readFolder(ctx)
	}
	extension := strings.ToLower(filepath.Ext(inv.path))
	if slices.Contains([]string{".xlsx", ".xls", ".ods", ".numbers"}, extension) {
		return fmt.Errorf("%s: an inventory is text; save a spreadsheet as CSV", inv.path)
	}
	if extension == ".toml" || filepath.Base(inv.path) == "ansible.cfg" {
		return fmt.Errorf("%s: gns3kit does not read this kind of file; give the inventory itself, or the output of ansible-inventory --list", inv.path)
	}
	text, err := textfile.Read(inv.path, MaxBytes)
	if err != nil || strings.TrimSpace(text) == "" {
		return err
	}
	isYAML := slices.Contains([]string{".yaml", ".yml", ".json"}, extension)
	switch {
	case extension == ".csv" || extension == ".tsv":
	case ansible.IsVault(text) || strings.HasPrefix(text, "#!/") && !isYAML:
		return inv.readAnsible(ctx, text)
	case ansible.IsINI(text):
		return inv.readAnsible(ctx, text)
	case !isYAML && (extension == ".txt" || !ansible.IsYAML(text)) && hasHeader(text):
	case isYAML || ansible.IsYAML(text):
		return inv.readYAML(ctx, text)
	case extension != ".txt" || !strings.ContainsAny(text, ",;|"):
		return inv.readAnsible(ctx, text)
	}
	entries, err := parseCSV(text)
	return inv.readFlat(CSV, entries, err)
}

func (inv *Inventory) readFolder(ctx context.Context) error {
	if hosts := nornir.Find(inv.path, "hosts"); hosts != "" {
		text, _ := textfile.Read(hosts, MaxBytes) // what is wrong with it is reported when it is read in earnest
		if root, err := ansible.Skim(hosts, text); err == nil && !isAnsible(root) && isNornir(hosts, root) {
			return inv.readNornir(nornir.Beside(hosts))
		}
	}
	return inv.readAnsible(ctx, "")
}

func (inv *Inventory) readYAML(ctx context.Context, text string) error {
	if strings.Contains(text, "hosts") || strings.Contains(text, "plugin") || strings.Contains(text, "_meta") {
		root, err := ansible.Skim(inv.path, text)
		if err != nil {
			return err
		}
		if section := root.Get("inventory"); section.Get("plugin").Value != nil || section.Get("options").Get("host_file").Value != nil {
			files, err := nornir.Configured(inv.path, section)
			if err != nil {
				return err
			}
			return inv.readNornir(files)
		}
		if isAnsible(root) {
			return inv.readAnsible(ctx, text)
		}
	}
	root, err := listing.ReadYAML(values.Dialect{}, inv.path, text)
	if err != nil {
		return err
	}
	if isNornir(inv.path, root) {
		return inv.readNornir(nornir.Beside(inv.path))
	}
	entries, err := parseYAML(root)
	return inv.readFlat(YAML, entries, err)
}

// anyHas reports whether one of a mapping's mappings has a key that passes the test.
func anyHas(root values.Node, test func(key string) bool) bool {
	return slices.ContainsFunc(root.Entries(), func(item values.Node) bool {
		fields, _ := item.Value.(values.Map)
		return slices.ContainsFunc(fields.Names(), test)
	})
}

func isAnsible(root values.Node) bool {
	if devices := root.Get("devices"); devices.IsList() || anyHas(devices, func(key string) bool { return plainName(key) == "connect" }) {
		return false
	}
	return root.Get("plugin").Text() != "" || root.Get("_meta").IsMapping() ||
		anyHas(root, func(key string) bool { return key == "hosts" || key == "children" }) &&
			!anyHas(root, func(key string) bool { return plainName(key) == "connect" || key == "device_type" })
}

// isNornir tells Nornir's hosts from a plain mapping of devices, whose other keys are variables that Nornir would pass over.
func isNornir(path string, root values.Node) bool {
	has := func(keys ...string) bool {
		return anyHas(root, func(key string) bool { return slices.Contains(keys, plainName(key)) })
	}
	files := nornir.Beside(path)
	switch {
	case !anyHas(root, nornir.IsKey) || has("connect", "vars") || root.Get("devices").Value != nil:
		return false
	case has("data", "connection_options") || has("groups") && files.Groups != "":
		return has("hostname") || !has("host", "ip")
	}
	return !anyHas(root, func(key string) bool { return !nornir.IsKey(key) }) ||
		files.Defaults != "" && strings.Contains(filepath.Base(path), "hosts") && !has("host", "ip", "device_type")
}

func (inv *Inventory) readNornir(files nornir.Files) error {
	read, err := nornir.Read(files)
	inv.Format, inv.Warnings = Nornir, read.Warnings
	for _, host := range read.Hosts {
		device := Device{Name: host.Name, Groups: host.Groups, Vars: host.Vars, Line: host.Line}
		fields := fieldsOf(host.Fields)
		if fields.text("secret") == "" { // Nornir has no place for it, so scripts keep it in the data
			fields["secret"] = fieldsOf(host.Vars).first(enableFields...)
		}
		device.Err = fields.complete(&device, fields.text("hostname"))
		inv.Devices = append(inv.Devices, device)
	}
	if err != nil {
		return err
	}
	return inv.checkNames()
}

var usualVariables = []string{"ansible_host", "ansible_port", "ansible_user", "ansible_password", "ansible_network_os", "ansible_connection"}

func (inv *Inventory) readAnsible(ctx context.Context, text string) error {
	passwords, err := inv.options.vaultPasswords()
	if err != nil {
		return err
	}
	read, err := ansible.Read(inv.path, text, passwords)
	if err != nil {
		return err
	}
	inv.Format, inv.Warnings, inv.vaulted = Ansible, read.Warnings, read.Secrets
	resolver := inv.resolver(ctx)
	defer resolver.Close()
	miscased := map[string]bool{}
	for _, host := range read.Hosts {
		for _, name := range host.Vars.Names() {
			if lower := strings.ToLower(name); lower != name && slices.Contains(usualVariables, lower) && !miscased[name] {
				miscased[name] = true
				inv.Warnings = append(inv.Warnings, fmt.Sprintf("%s: as in Ansible, %s is an ordinary variable; did you mean %s?", inv.path, name, lower))
			}
		}
		device := Device{Name: host.Name, Groups: host.Groups, Vars: host.Vars, Line: host.Line}
		variables := ansibleVariables{resolver: resolver, own: host.Vars, shared: inv.options.Vars}
		device.Err = variables.complete(&device)
		inv.Devices = append(inv.Devices, device)
	}
	return inv.checkNames()
}

func (inv *Inventory) checkNames() error {
	for _, device := range inv.Devices {
		if name, err := oneLine(device.Name); err != nil || name == "" {
			return fmt.Errorf("%s: line %d: the name %.60q is empty or holds a control character", inv.path, device.Line, device.Name)
		}
	}
	return nil
}
