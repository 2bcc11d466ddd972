package console

import "time"

// Every wait of the engine but the caller's own Timeout. Each is an upper bound: text that arrives ends it.
const (
	// greetingWait is how long a new connection listens before it touches a key.
	greetingWait = 25 * time.Millisecond
	// settleWait is the silence after which the unfinished line is taken to be all there is.
	settleWait = 150 * time.Millisecond
	// tickWait outlasts one tick of a countdown, and busyWait a whole countdown that does not tick.
	tickWait = 1200 * time.Millisecond
	busyWait = 45 * time.Second
	// longestWakeWait is the most that a console is given to react to a key that should wake it.
	longestWakeWait = 2 * time.Second
	// sshWait allows an SSH client to connect, and loginWait an authentication server or the delay after a wrong password.
	sshWait   = 3 * time.Second
	loginWait = 10 * time.Second
	// chatterWait is how long output may keep us from a prompt.
	chatterWait = 5 * time.Second
	// probeWait is how long a prompt has to echo a space.
	probeWait = 3 * time.Second
	// echoWait is the silence after which an unfinished echo counts as lost, and wrongEchoWait a wrong one.
	echoWait      = 2 * time.Second
	wrongEchoWait = 250 * time.Millisecond
	// endlessPingWait is how long a ping that takes no count may go on without a reply.
	endlessPingWait = 3 * time.Second
	// cleanupTimeout bounds tidying up after a failure or a cancellation.
	cleanupTimeout = 15 * time.Second
	// ackWait is how long a half-delivered answer may stall before a NUL is sent to release the rest.
	// An echo slower than slowEcho in spite of that comes from a guest that is short of processor time.
	ackWait  = 500 * time.Microsecond
	slowEcho = 50 * time.Millisecond
)

// retryPaces are the pauses between characters on each attempt to type a line.
var retryPaces = []time.Duration{0, 8 * time.Millisecond, 40 * time.Millisecond}
