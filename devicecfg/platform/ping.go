package platform

// Ping describes a short ping. Command holds {address}, and may hold {count}, the time to wait for a reply as {wait}
// (seconds) or {wait_ms}, and {options}, which otherwise go at its end.
type Ping struct {
	Command  string `yaml:"command"`
	Command6 string `yaml:"command6"`
	// These are the options. Wait is added for more than a second. Size holds the {size} of the IP packet or of its {payload}.
	Wait         string `yaml:"wait"`
	Source       string `yaml:"source"`
	Size         string `yaml:"size"`
	DontFragment string `yaml:"dont_fragment"`
	// Received captures the number of replies; without a match, lines matching Reply are counted.
	Received Patterns `yaml:"received"`
	Reply    Patterns `yaml:"reply"`
	// Unreachable is the device saying that it has no way to the address.
	Unreachable Patterns `yaml:"unreachable"`
	// Endless matches ping commands that go on until the break key.
	Endless Patterns `yaml:"endless"`
}
