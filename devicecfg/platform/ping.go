package platform

// Ping describes a short ping. Command holds {address}.
type Ping struct {
	Command  string `yaml:"command"`
	Command6 string `yaml:"command6"`
	// Received captures the number of replies; without a match, lines matching Reply are counted.
	Received Patterns `yaml:"received"`
	Reply    Patterns `yaml:"reply"`
	// Unreachable is the device saying that it has no way to the address.
	Unreachable Patterns `yaml:"unreachable"`
	// Endless matches ping commands that go on until the break key.
	Endless Patterns `yaml:"endless"`
}
