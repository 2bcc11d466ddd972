package templates

import (
	"errors"
	"fmt"

	"github.com/gns3kit/gns3kit/templates/textfile"
	"github.com/gns3kit/gns3kit/templates/values"
)

// MaxVarsBytes is the size of the largest variable file.
const MaxVarsBytes = 8 << 20

// Vars holds one device's variables. It unmarshals from JSON and YAML; see [values.Map] for its methods.
type Vars = values.Map

// NameVars returns the variables that every device has: its name, as "name", "device_name" and "inventory_hostname".
func NameVars(device string) Vars {
	var vars Vars
	vars.Set("name", device)
	vars.Set("device_name", device)
	vars.Set("inventory_hostname", device)
	return vars
}

// ReadVars reads a YAML or JSON file that maps names to values.
func ReadVars(path string) (Vars, error) {
	text, err := textfile.Read(path, MaxVarsBytes)
	if err != nil {
		return Vars{}, err
	}
	root, err := values.ReadYAML(text)
	var vars Vars
	if err == nil && root.Value == nil {
		err = errors.New("it holds no variables")
	} else if err == nil {
		vars, err = root.Map()
	}
	if err != nil {
		return Vars{}, fmt.Errorf("%s: %w", path, err)
	}
	return vars, nil
}
