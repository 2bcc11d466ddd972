package devicecfg

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"syscall"
	"time"
)

const (
	plentyOfFiles = 1 << 20
	// spareFiles are left to the rest of the program. filesPerSession covers a lock and an SSH client while it starts.
	spareFiles, filesPerSession = 48, 6

	// maxHandshakes is below the 10 logins under way at which OpenSSH starts to drop connections.
	maxHandshakes = 8
	// longestHandshake frees the place of a connection that is most likely through, but slow to show a prompt.
	longestHandshake = 5 * time.Second
	// A dropped connection is tried maxIdleRetries times more while no other gets through, and never over maxRetries.
	maxIdleRetries, maxRetries = 5, 50
	firstRetry                 = 200 * time.Millisecond
)

// sessionPlaces has a place for each session that the limit on open files allows.
var sessionPlaces = make(chan struct{}, max(1, (openFileLimit()-spareFiles)/filesPerSession))

// enter waits for a place, and returns what gives it up.
func enter(ctx context.Context, places chan struct{}) (leave func(), err error) {
	select {
	case places <- struct{}{}:
		return sync.OnceFunc(func() { <-places }), nil
	case <-ctx.Done():
		return nil, waitError(ctx)
	}
}

// makeRoom closes connections that are only being kept, while the open files would not suffice for them.
func (p *Pool) makeRoom() {
	var closing []*connection
	p.mutex.Lock()
	for key, conn := range p.idle {
		if len(p.idle)+len(sessionPlaces) <= cap(sessionPlaces) {
			break
		}
		delete(p.idle, key)
		closing = append(closing, conn)
	}
	p.mutex.Unlock()
	for _, conn := range closing {
		if conn.expiry.Stop() {
			_ = conn.Close()
		}
	}
}

// handshake waits until few enough logins are under way on an SSH server.
func (p *Pool) handshake(ctx context.Context, server string) (func(), error) {
	p.mutex.Lock()
	if p.handshakes == nil {
		p.handshakes = map[string]chan struct{}{}
	}
	if p.handshakes[server] == nil {
		p.handshakes[server] = make(chan struct{}, maxHandshakes)
	}
	places := p.handshakes[server]
	p.mutex.Unlock()
	leave, err := enter(ctx, places)
	if err != nil {
		return nil, err
	}
	timer := time.AfterFunc(longestHandshake, leave)
	return func() {
		timer.Stop()
		leave()
	}, nil
}

// droppedUnheard matches what SSH clients say of a server that hung up before the key exchange, so before any password.
var droppedUnheard = lazyPattern(`(?i)(kex|ssh)_exchange_identification|banner exchange|Exceeded MaxStartups|\bEOF\b|connection reset by peer`)

// gotFurther matches a question for a password, and a jump host's word that the device behind it cannot be reached.
var gotFurther = lazyPattern(`(?i)password|open failed|forwarding failed|Permission denied|Could not resolve|connect to host|Host key`)

// worthRetrying judges a failed attempt by its error and what had come over the connection.
func worthRetrying(err error, ssh bool, output string) bool {
	output += err.Error()
	return errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) ||
		ssh && droppedUnheard().MatchString(output) && !gotFurther().MatchString(output)
}

// queued runs attempt, which connects to target, in its turn, and again if a busy server or machine turned it away.
func (p *Pool) queued(ctx context.Context, target Target, attempt func() (output string, err error)) error {
	server, queues := target.sshServer()
	idleRetries, connected := 0, p.connected.Load()
	for retries := 0; ; retries++ {
		leave := func() {}
		if queues {
			var err error
			if leave, err = p.handshake(ctx, server); err != nil {
				return err
			}
		}
		output, err := attempt()
		leave()
		if err == nil {
			p.connected.Add(1)
			return nil
		}
		if now := p.connected.Load(); now != connected {
			idleRetries, connected = 0, now
		}
		pause := firstRetry << idleRetries
		if !worthRetrying(err, queues, output) || idleRetries == maxIdleRetries || retries == maxRetries || sleep(ctx, pause/2+rand.N(pause)) != nil {
			return err
		}
		// A jump host that only the SSH configuration names is not known here, so all that were dropped share one queue.
		server, idleRetries = "", idleRetries+1
	}
}
