// Package inventory says which devices to work on. [Load] reads them from an Ansible, Nornir, CSV or YAML inventory,
// and a [Selection] picks them from an inventory or a GNS3 project, with their logins and template variables.
package inventory

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/inventory/internal/listing"
	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/templates/textfile"
	"github.com/gns3kit/gns3kit/terminal"
)

// Limits on one inventory.
const (
	MaxBytes   = listing.MaxBytes
	MaxDevices = listing.MaxHosts
	MaxColumns = 500
	MaxCells   = listing.MaxCells
)

// minHiddenLength keeps a secret such as "1" from making every result unreadable. A device's own login is hidden whatever its length.
const minHiddenLength = 4

// Format is a kind of inventory.
type Format string

// The formats.
const (
	Ansible Format = "ansible"
	Nornir  Format = "nornir"
	CSV     Format = "csv"
	YAML    Format = "yaml"
)

// Device is one entry of an inventory.
type Device struct {
	Name     string
	Connect  string // a session command, such as "ssh admin@192.0.2.1"
	Platform string // as the file has it; empty if it is to be detected
	Groups   []string
	Login    devicecfg.Login
	// Vars may hold secrets, and Jinja2 tags that a template evaluates when it uses them.
	Vars templates.Vars
	Line int
	// Err says why the device cannot be reached, as when it has no address.
	Err error
	// typed is set if the file gives Connect itself.
	typed bool
}

// Inventory is a file's devices, in its order.
type Inventory struct {
	Format  Format
	Devices []Device
	// Warnings name what is read as the inventory's own tool reads it, but is likely a mistake.
	Warnings []string

	path    string
	options Options
	// vaulted came out of a vault, and passwords from logins and the environment.
	vaulted, passwords []string
}

// Options adjusts Load.
type Options struct {
	// VaultPasswordFiles hold the passwords of Ansible Vault. The default is $ANSIBLE_VAULT_PASSWORD_FILE.
	VaultPasswordFiles []string
	// Vars lie under each host's own when an Ansible variable such as ansible_host refers to others.
	Vars templates.Vars
	// SecretEnv are globs of the variables that lookup("env") may read, besides those with USER, PASS or ENABLE in their name.
	SecretEnv []string
}

// Read returns the devices of the inventory at path. It is Load without options.
func Read(path string) ([]Device, error) {
	inventory, err := Load(context.Background(), path, Options{})
	if err != nil {
		return nil, err
	}
	return inventory.Devices, nil
}

// Load reads the inventory at path, a file or a folder. It contacts nothing and runs nothing.
func Load(ctx context.Context, path string, options Options) (*Inventory, error) {
	inventory := &Inventory{path: path, options: options}
	if err := inventory.read(ctx); err != nil {
		return nil, err
	}
	if len(inventory.Devices) == 0 {
		return nil, fmt.Errorf("%s: %s", path, strings.Join(append([]string{"it lists no devices"}, inventory.Warnings[:min(1, len(inventory.Warnings))]...), "; "))
	}
	for _, device := range inventory.Devices {
		inventory.passwords = append(inventory.passwords, device.Login.Password, device.Login.Enable)
	}
	return inventory, nil
}

// Secrets returns the inventory's passwords and Vault values, for a [devicecfg.Target] to hide.
func (inv *Inventory) Secrets() *devicecfg.Secrets {
	return hide(minHiddenLength, inv.vaulted, inv.passwords)
}

func hide(minLength int, secrets ...[]string) *devicecfg.Secrets {
	return devicecfg.NewSecrets(slices.DeleteFunc(slices.Concat(secrets...), func(secret string) bool {
		return utf8.RuneCountInString(secret) < minLength
	}))
}

func (o Options) vaultPasswords() (passwords []string, err error) {
	files := o.VaultPasswordFiles
	if file := os.Getenv("ANSIBLE_VAULT_PASSWORD_FILE"); len(files) == 0 && file != "" {
		files = []string{file}
	}
	for _, file := range files {
		text, err := textfile.Read(file, terminal.MaxSecretBytes)
		switch text = strings.TrimSpace(text); {
		case err != nil:
			return nil, fmt.Errorf("the vault password file: %w", err)
		case text == "":
			return nil, fmt.Errorf("the vault password file %s is empty", file)
		case strings.HasPrefix(text, "#!/"):
			return nil, fmt.Errorf("the vault password file %s is a script, which gns3kit does not run; in a shell, give <(%[1]s)", file)
		}
		passwords = append(passwords, text)
	}
	return passwords, nil
}

// resolver evaluates variables. An inventory can send what it looks up to any host, so the rule for a secret's variable holds.
func (inv *Inventory) resolver(ctx context.Context) *templates.Resolver {
	resolver := templates.NewResolver(ctx)
	resolver.Getenv = func(name string) (string, error) {
		if os.Getenv(name) == "" {
			return "", nil
		}
		value, err := terminal.SecretSource{Env: name}.Resolve(append([]string{"*USER*"}, inv.options.SecretEnv...)...)
		if !strings.Contains(name, "USER") || listing.NamesSecret(name) {
			inv.passwords = append(inv.passwords, value)
		}
		return value, err
	}
	return resolver
}
