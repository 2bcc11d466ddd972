package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/templates/values"
)

const maxProblemsShown = 10

// entry is a device as a CSV or plain YAML file gives it, before it is checked.
type entry struct {
	line   int
	fields templates.Vars
	groups []string
	err    error
}

func (inv *Inventory) readFlat(format Format, entries []entry, err error) error {
	if inv.Format = format; err == nil {
		inv.Devices, err = check(entries)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", inv.path, err)
	}
	return nil
}

func check(entries []entry) (devices []Device, _ error) {
	var problems []error
	// Devices behind one console server differ only in their port.
	sharing := map[string]int{}
	for _, entry := range entries {
		sharing[fieldsOf(entry.fields).text(addressFields...)]++
	}
	first := map[string]entry{}
	for _, entry := range entries {
		device, err := entry.device(sharing)
		earlier, repeated := first[strings.ToLower(device.Name)]
		switch {
		case !repeated:
			first[strings.ToLower(device.Name)] = entry
		case err != nil:
		case !device.typed && reflect.DeepEqual(entry.fields, earlier.fields) && slices.Equal(entry.groups, earlier.groups):
			continue
		default:
			err = fmt.Errorf("the name %q is already used on line %d", device.Name, earlier.line)
		}
		if devices = append(devices, device); err != nil {
			problems = append(problems, fmt.Errorf("line %d: %w", entry.line, err))
		}
	}
	if extra := len(problems) - maxProblemsShown; extra > 0 {
		problems = append(problems[:maxProblemsShown], fmt.Errorf("and %d more", extra))
	}
	return devices, errors.Join(problems...)
}

func (e entry) device(sharing map[string]int) (Device, error) {
	device := Device{Line: e.line, Groups: e.groups}
	if err := cmp.Or(e.err, e.readOwn(&device)); err != nil {
		return Device{}, err
	}
	named := fieldsOf(e.fields)
	host := named.text(addressFields...)
	if device.Name == "" && !device.typed {
		device.Name, host = named.nameAndHost(sharing[host] > 1)
	}
	if name, err := oneLine(device.Name); err != nil || name == "" {
		return device, errors.New("the device has no name")
	}
	device.Vars.Set("name", device.Name)
	device.Groups = append(device.Groups, named.groups()...)
	// An export lists patch panels too, which must not keep the rest from loading. All else is a mistake in the file.
	device.Err = named.complete(&device, host)
	_, hasConnect := named["connect"]
	hasAddress := slices.ContainsFunc(addressFields, func(name string) bool { _, found := named[name]; return found })
	switch {
	case errors.Is(device.Err, errNoAddress) && (hasConnect || !hasAddress):
		return device, fmt.Errorf("%q has no connect command, such as \"ssh admin@192.0.2.1\", and no host", device.Name)
	case device.Err != nil && !errors.Is(device.Err, errNoAddress) && !device.typed:
		return device, fmt.Errorf("%q: %w", device.Name, device.Err)
	}
	return device, nil
}

// readOwn reads name and connect, and takes the other fields for variables. Beside connect, the platform is not one.
func (e entry) readOwn(device *Device) error {
	var platform string
	own := map[string]*string{"name": &device.Name, "connect": &device.Connect, "platform": &platform}
	device.typed = fieldsOf(e.fields).text("connect") != ""
	for key, value := range e.fields.All() {
		role := fieldRole(fmt.Sprint(key))
		if role == "device_type" && device.typed {
			role = "platform"
		}
		field, isOwn := own[role]
		if !isOwn || role == "platform" && !device.typed {
			device.Vars.Set(key, value)
			continue
		}
		if *field != "" {
			return fmt.Errorf("%s is given twice; keep one", role)
		}
		var err error
		if *field, err = oneLine(value); err != nil {
			return fmt.Errorf("%s %w", role, err)
		}
	}
	return nil
}

// nameAndHost is for a device without a name field. Given both host and ip, Netmiko connects to ip.
func (f fields) nameAndHost(hostIsShared bool) (name, host string) {
	host = cmp.Or(f.text(slices.DeleteFunc(slices.Clone(addressFields), func(field string) bool {
		return field == "host" || field == "hostname"
	})...), f.text("host", "hostname"))
	for _, field := range []string{"hostname", "host_name", "device", "host"} {
		if name = f.text(field); name != "" && name != host {
			return name, host
		}
	}
	if prefix, err := netip.ParsePrefix(host); err == nil {
		return prefix.Addr().String(), host
	}
	if hostIsShared && host != "" && f.text("port") != "" {
		return host + ":" + f.text("port"), host
	}
	return host, host
}

func (f fields) groups() (groups []string) {
	for _, field := range []string{"groups", "group"} {
		listed, isList := f[field].([]any)
		if !isList {
			listed = []any{f[field]}
		}
		for _, item := range listed {
			for name := range strings.FieldsFuncSeq(scalarText(item), func(r rune) bool { return strings.ContainsRune(",;|", r) }) {
				groups = append(groups, strings.TrimSpace(name))
			}
		}
	}
	return slices.DeleteFunc(append(groups, f.text("role", "device_role"), f.text("site")), func(name string) bool { return name == "" })
}

func oneLine(value any) (string, error) {
	switch value.(type) {
	case nil, values.Blank:
		return "", nil
	case string, int64:
		text := strings.TrimSpace(fmt.Sprint(value))
		if strings.ContainsFunc(text, unicode.IsControl) {
			return "", fmt.Errorf("%.60q holds a line break, tab or other control character", text)
		}
		return text, nil
	}
	return "", errors.New("must be text; put it in quotes")
}

// fieldRole returns a field's plain name, and knows what the MCP tools call a device's name.
func fieldRole(field string) string {
	if name := plainName(field); name != "device_name" {
		return name
	}
	return "name"
}

// plainName turns a heading such as "Router ID" into a name that a template can use: router_id.
func plainName(heading string) string {
	words := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return unicode.IsSpace(r) || r == '-' })
	return strings.Join(words, "_")
}
