package platform

// Lab is what applying and exporting a lab must know of a platform.
type Lab struct {
	// Ansible is the platform's ansible_network_os.
	Ansible string `yaml:"ansible"`
	// Repeatable rewrites a line that the device refuses a second time into one that it takes again.
	Repeatable []Rewrite `yaml:"repeatable"`
	// Exists matches the refusals that only say that what a line makes is there already.
	Exists []string `yaml:"exists"`
	// Implied are the lines that a running configuration leaves unsaid and that a new device needs.
	Implied []Implied `yaml:"implied"`
}

// Implied adds Line to each top-level section that matches Section and holds no line that matches Unless.
type Implied struct {
	Section Patterns `yaml:"section"`
	Unless  Patterns `yaml:"unless"`
	Line    string   `yaml:"line"`
}
