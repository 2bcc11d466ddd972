package budget

import "strings"

// Output is a text that a template builds within its budget.
type Output struct {
	meter *Meter
	text  strings.Builder
}

// NewOutput returns an empty text.
func (m *Meter) NewOutput() *Output { return &Output{meter: m} }

// Add appends text. It also checks the time, even when text is empty.
func (o *Output) Add(text string) error {
	if err := o.meter.GrowText(o.text.Len(), len(text)); err != nil {
		return err
	}
	o.text.WriteString(text)
	return nil
}

func (o *Output) Write(text []byte) (int, error) {
	if err := o.Add(string(text)); err != nil {
		return 0, err
	}
	return len(text), nil
}

// Len returns the bytes so far.
func (o *Output) Len() int { return o.text.Len() }

func (o *Output) String() string { return o.text.String() }
