package platform

// Lab is what exporting a lab must know of a platform.
type Lab struct {
	// Ansible is the platform's ansible_network_os.
	Ansible string `yaml:"ansible"`
	// Unsaid are the lines that a running configuration leaves out and that a new device needs.
	Unsaid []Unsaid `yaml:"unsaid"`
	// Address captures the address, and any gateway, of a host's configuration that says nothing else.
	Address Patterns `yaml:"address"`
	// Blank matches a configuration that sets nothing.
	Blank Patterns `yaml:"blank"`
}

// Unsaid adds Line to each top-level section that matches Section and holds no line that matches Unless.
type Unsaid struct {
	Section Patterns `yaml:"section"`
	Unless  Patterns `yaml:"unless"`
	Line    string   `yaml:"line"`
}
