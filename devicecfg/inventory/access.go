package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kballard/go-shellquote"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/templates/values"
	"github.com/gns3kit/gns3kit/terminal"
)

var errNoAddress = errors.New("it has no address; give it a host, or a connect command")

var patterns = sync.OnceValue(func() (p struct{ host, user *regexp.Regexp }) {
	p.host = regexp.MustCompile(`^[\pL\pN_:][\pL\pN_.:%@-]*$`)
	p.user = regexp.MustCompile(`^-l|^(?i:(-o)?user[= ])|^[^-=,]+@`)
	return p
})

// address is where a device's command line is, whichever tool's words said so.
type address struct {
	host, port string
	telnet     bool
	keyFile    string
	anyHostKey bool
	sshArgs    []string
}

// command returns the connect command, which then passes the same guard as any other.
func (a address) command() (string, error) {
	if prefix, err := netip.ParsePrefix(a.host); err == nil {
		a.host = prefix.Addr().String()
	} else if host, port, err := net.SplitHostPort(a.host); err == nil && (a.port == "" || a.port == port) {
		a.host, a.port = host, port
	}
	a.host, a.port = strings.Trim(a.host, "[]"), strings.TrimSuffix(a.port, ".0") // pandas writes 22.0 in a column with gaps
	port, err := strconv.ParseUint(cmp.Or(a.port, "22"), 10, 16)
	switch {
	case a.host == "":
		return "", errNoAddress
	case !patterns().host.MatchString(a.host):
		return "", errors.New("its host is neither a host name nor an address")
	case err != nil || port == 0:
		return "", errors.New("its port is not a number from 1 to 65535")
	case a.telnet:
		return "telnet " + a.host + " " + cmp.Or(strings.TrimLeft(a.port, "0"), "23"), nil
	}
	words := []string{"ssh"}
	if a.port != "" {
		words = append(words, "-p", fmt.Sprint(port))
	}
	if a.keyFile != "" {
		words = append(words, "-i", a.keyFile)
	}
	if a.anyHostKey {
		words = append(words, "-o", "StrictHostKeyChecking=no")
	}
	return shellquote.Join(slices.Concat(words, a.sshArgs, []string{a.host})...), nil
}

// withUser makes an ssh command log in as user, unless it names one.
func withUser(connect, user string) string {
	command, err := terminal.ParseCommand(connect)
	if err != nil || user == "" || command.Protocol != terminal.SSH {
		return connect
	}
	for i, arg := range command.Args {
		if patterns().user.MatchString(arg) && (i == 0 || command.Args[i-1] != "-J" && command.Args[i-1] != "-i") && !strings.HasPrefix(arg, "ProxyJump ") {
			return connect
		}
	}
	return shellquote.Join(append([]string{"ssh", "-l", user}, command.Args...)...)
}

// setLogin checks the secrets as those from any other source are checked.
func (d *Device) setLogin(username, password, enable string) (err error) {
	secret := func(name, text string) string {
		if strings.TrimSpace(text) == "" {
			return ""
		}
		text, problem := terminal.SecretSource{Value: text}.Resolve()
		if problem != nil {
			err = fmt.Errorf("its %s: %w", name, problem)
		}
		return text
	}
	d.Login.Password, d.Login.Enable = secret("password", password), secret("enable secret", enable)
	if d.Login.Username, _ = oneLine(username); d.Login.Username != strings.TrimSpace(username) {
		return errors.New("its user name holds a control character")
	}
	d.Connect = withUser(d.Connect, d.Login.Username)
	return err
}

func isPlatform(name string) bool {
	if name == "" {
		return false
	}
	_, err := platform.Lookup(name)
	return err == nil
}

// scalarText returns a text or number as Python prints it, and "" for anything else.
func scalarText(value any) string {
	switch value := value.(type) {
	case string, int64:
		return fmt.Sprint(value)
	case float64:
		return values.FormatFloat(value)
	}
	return ""
}

func isSwitch(text string) bool {
	_, err := values.ParseBool(text)
	return err == nil
}

func isFalse(value any) bool {
	truth, err := values.ParseBool(scalarText(value))
	return value == false || scalarText(value) != "" && err == nil && !truth
}

// fields are a device's keys under their plain names, in the words of Netmiko and NetBox.
type fields map[string]any

var (
	// In this order, since a template may well have a variable called ip or hostname besides the address to connect to.
	addressFields = []string{
		"mgmt_ip", "management_ip", "mgmt_address", "primary_ip", "primary_ip4", "primary_ipv4", "host",
		"ip", "ip_address", "ip_addr", "ipaddress", "ipaddr", "device_ip", "host_ip", "ipv4_address", "ipv6_address", "primary_ip6",
		"address", "fqdn", "hostname",
	}
	enableFields = []string{"secret", "enable_secret", "enable_password", "enable_pass"}
)

func fieldsOf(vars templates.Vars) fields {
	named := fields{}
	for key, value := range vars.All() {
		named[plainName(fmt.Sprint(key))] = value
	}
	return named
}

// first returns the first of the fields that holds a text or number.
func (f fields) first(names ...string) string {
	for _, name := range names {
		if text := scalarText(f[name]); strings.TrimSpace(text) != "" {
			return text
		}
	}
	return ""
}

func (f fields) text(names ...string) string { return strings.TrimSpace(f.first(names...)) }

// platform prefers a name that is known, as NetBox's "device type" is a model and Netmiko's a platform.
func (f fields) platform(typed bool) string {
	names := []string{"device_type", "platform", "os", "network_os", "os_type", "driver"}
	if _, found := f["platform"]; typed && found {
		return f.text("platform")
	} else if typed {
		names = names[:1]
	}
	for _, name := range names {
		if isPlatform(f.text(name)) {
			return f.text(name)
		}
	}
	name := f.text("device_type")
	if _, found := f["platform"]; found {
		name = f.text("platform")
	}
	if plain := strings.ToLower(name); plain == "autodetect" || plain == "terminal_server" || strings.HasPrefix(plain, "generic") {
		return ""
	}
	return name
}

// complete gives the device its platform and login and, unless it has one, its connect command.
func (f fields) complete(device *Device, host string) (err error) {
	device.Platform = f.platform(device.typed)
	if !device.typed {
		driver, port := strings.ToLower(f.text("device_type", "platform")), f.text("port", "ssh_port")
		transport := strings.ToLower(f.text("protocol", "transport", "connection_type"))
		var sshArgs []string
		if file := f.text("ssh_config_file"); file != "" && file != "~/.ssh/config" && !isSwitch(file) {
			sshArgs = []string{"-F", file}
		}
		device.Connect, err = address{
			sshArgs: sshArgs, host: host, port: port, keyFile: f.text("key_file"), anyHostKey: isFalse(f["strict_key"]),
			telnet: strings.HasSuffix(driver, "_telnet") || strings.Contains(transport, "telnet") || port == "23" && transport == "",
		}.command()
		if strings.HasSuffix(driver, "_serial") {
			device.Connect, err = "", errors.New(`it is on a serial port; give it a connect command such as "serial /dev/ttyUSB0"`)
		}
	}
	username, password, enable := f.text("username"), f.first("password"), f.first(enableFields...)
	if enable == "" && !isSwitch(f.text("enable")) {
		enable = f.first("enable")
	}
	if !device.typed {
		username, password = f.text("username", "user", "user_name", "login"), f.first("password", "pass", "passwd")
	} else if password == "" {
		enable = "" // beside a connect command and no login, it is more likely a secret for the template to set
	}
	return cmp.Or(err, device.setLogin(username, password, enable))
}

// ansibleVariables are a host's, which may refer to each other.
type ansibleVariables struct {
	resolver    *templates.Resolver
	own, shared templates.Vars
	err         error
}

// value returns the first of the variables that is set.
func (a *ansibleVariables) value(names ...string) any {
	for _, name := range names {
		value, found := a.own.Get(name)
		if !found {
			value, _ = a.shared.Get(name)
		}
		if text, ok := value.(string); ok && strings.Contains(text, "{") {
			var err error
			if value, err = a.resolver.Value(a.shared.Merge(a.own), name); err != nil {
				a.err = cmp.Or(a.err, fmt.Errorf("its %s: %w", name, err))
			}
		}
		if value != nil && value != "" {
			return value
		}
	}
	return nil
}

func (a *ansibleVariables) text(names ...string) string { return scalarText(a.value(names...)) }

// complete gives the device its platform, connect command and login.
func (a *ansibleVariables) complete(device *Device) error {
	device.Platform = a.platform()
	var err error
	if device.Connect, _ = a.value("gns3kit_connect").(string); device.Connect == "" {
		device.Connect, err = a.connect(device.Name)
	}
	loginErr := device.setLogin(
		a.text("ansible_ssh_user", "ansible_user"),
		a.text("ansible_ssh_password", "ansible_ssh_pass", "ansible_password", "ansible_httpapi_password", "ansible_httpapi_pass"),
		a.text("ansible_become_pass", "ansible_become_password"))
	return cmp.Or(a.err, err, loginErr)
}

// platform falls back on what NetBox's inventory plugin sets, if that is a platform.
func (a *ansibleVariables) platform() string {
	if name := a.text("ansible_network_os"); name != "" {
		return name
	}
	named, _ := a.own.Get("platform")
	if listed, _ := a.own.Get("platforms"); named == nil {
		if items, _ := listed.([]any); len(items) == 1 {
			named = items[0]
		}
	}
	if !isPlatform(scalarText(named)) {
		return ""
	}
	return scalarText(named)
}

func (a *ansibleVariables) connect(name string) (string, error) {
	where := address{
		host: cmp.Or(a.text("ansible_ssh_host", "ansible_host"), name), port: a.text("ansible_ssh_port", "ansible_port"),
		keyFile:    a.text("ansible_ssh_private_key_file", "ansible_private_key_file"),
		anyHostKey: isFalse(a.value("ansible_ssh_host_key_checking", "ansible_host_key_checking")),
	}
	connection := a.text("ansible_connection")
	if a.text("gns3_console_type") == "telnet" { // from lab export
		connection = "telnet"
	}
	ip, _ := netip.ParseAddr(where.host)
	isLocal := ip.IsLoopback() || where.host == "localhost"
	// A forwarded port of an API says nothing of where SSH is, and port 22 of that address is some other machine's.
	switch connection = connection[strings.LastIndex(connection, ".")+1:]; connection {
	case "", "ssh", "smart", "paramiko", "paramiko_ssh", "libssh", "network_cli", "napalm":
	case "telnet":
		where.telnet = true
	case "local":
		if isLocal && where.port == "" {
			return "", errors.New("it is the machine that runs Ansible, not a device")
		}
	case "netconf", "pyez":
		if where.port == "830" {
			where.port = ""
		}
	case "httpapi":
		if port := cmp.Or(a.text("ansible_httpapi_port"), where.port); isLocal && where.port != "22" || !slices.Contains([]string{"", "22", "80", "443"}, port) {
			return "", errors.New("only the port of its HTTP API is known; say where its command line is with the variable gns3kit_connect")
		}
		where.port = ""
	default:
		return "", fmt.Errorf("its connection %q leads to no command line over ssh or telnet; set the variable gns3kit_connect", connection)
	}
	for _, variable := range []string{"ansible_ssh_args", "ansible_ssh_common_args", "ansible_ssh_extra_args"} {
		args, err := shellquote.Split(a.text(variable))
		if err != nil {
			return "", fmt.Errorf("its %s: %w", variable, err)
		}
		where.sshArgs = append(where.sshArgs, args...)
	}
	if proxy := a.text("ansible_libssh_proxy_command", "ansible_paramiko_proxy_command"); proxy != "" {
		where.sshArgs = append(where.sshArgs, "-o", "ProxyCommand="+proxy)
	}
	return where.command()
}
