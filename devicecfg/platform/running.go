package platform

// Running describes the running configuration as text.
type Running struct {
	Command string `yaml:"command"`
	// Complete matches the end of a configuration that was printed whole.
	Complete Patterns `yaml:"complete"`
	// Volatile lines change by themselves or are not configuration.
	Volatile Patterns `yaml:"volatile"`
	// Unstable lines belong in a backup but read differently each time, so a diff ignores them.
	Unstable Patterns `yaml:"unstable"`
	// Extract builds the configuration from Command's output, where the device cannot print it.
	// The first rule that matches is used.
	Extract []Rewrite `yaml:"extract"`
	// Exit leaves an indented section. Closers are such lines within the configuration itself.
	Exit    string   `yaml:"exit"`
	Closers Patterns `yaml:"closers"`
	// Negate turns a line into the command that removes it; the first rule that matches is used.
	Negate []Rewrite `yaml:"negate"`
	// Permanent matches sections that may refuse removal, and so are emptied first.
	Permanent Patterns `yaml:"permanent"`
	// Unordered is set where the order of the lines in a section means nothing.
	Unordered bool `yaml:"unordered"`
	// Replay is set where a restore must send the whole text rather than the lines that differ.
	Replay bool `yaml:"replay"`
}

// Rewrite produces Write, with $1 and so on expanded, from text that matches.
type Rewrite struct {
	Match Patterns `yaml:"match"`
	Write string   `yaml:"write"`
}
