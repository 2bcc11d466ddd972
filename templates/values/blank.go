package values

// Blank is the value of an empty CSV cell. A template can test it, compare it with "" and give it a default, but not print it.
type Blank struct{}

// MarshalText writes the cell as it was typed.
func (Blank) MarshalText() ([]byte, error) { return []byte{}, nil }
