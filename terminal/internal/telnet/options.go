package telnet

import (
	"bytes"
	"encoding/binary"
	"errors"
)

const (
	optBinary          = 0
	optEcho            = 1
	optSuppressGoAhead = 3
	optTerminalType    = 24
	optWindowSize      = 31

	terminalTypeIs   = 0
	terminalTypeSend = 1
)

var errPassive = errors.New("this relay carries only text; connect to the console's telnet port to send BREAK")

type optionState uint8

const (
	unasked optionState = iota
	accepted
	refused
)

// options holds what each side has agreed to. Only a change is answered, so
// that two ends cannot acknowledge each other for ever.
type options struct {
	config        Config
	local, remote [256]optionState
}

func (o *options) negotiate(verb, option byte) []byte {
	state, yes, no := &o.remote[option], byte(cmdDo), byte(cmdDont)
	supported := option == optBinary || option == optSuppressGoAhead
	if verb == cmdDo || verb == cmdDont {
		state, yes, no = &o.local[option], cmdWill, cmdWont
		supported = supported || option == optTerminalType || option == optWindowSize
	} else {
		supported = supported || option == optEcho
	}
	enable := verb == cmdDo || verb == cmdWill
	switch {
	case enable && supported && *state != accepted:
		*state = accepted
		if option == optWindowSize {
			return append([]byte{cmdIAC, yes, option}, o.windowSize()...)
		}
		return []byte{cmdIAC, yes, option}
	case enable && !supported && *state == unasked, !enable && *state == accepted:
		*state = refused
		return []byte{cmdIAC, no, option}
	}
	return nil
}

func (o *options) subnegotiate(request []byte) []byte {
	if !bytes.Equal(request, []byte{optTerminalType, terminalTypeSend}) {
		return nil
	}
	return subnegotiation(optTerminalType, append([]byte{terminalTypeIs}, o.config.TerminalType...))
}

func (o *options) windowSize() []byte {
	size := binary.BigEndian.AppendUint16(nil, uint16(o.config.Columns))
	return subnegotiation(optWindowSize, binary.BigEndian.AppendUint16(size, uint16(o.config.Rows)))
}

func subnegotiation(option byte, payload []byte) []byte {
	payload = bytes.ReplaceAll(payload, []byte{cmdIAC}, []byte{cmdIAC, cmdIAC})
	return append(append([]byte{cmdIAC, cmdSB, option}, payload...), cmdIAC, cmdSE)
}
