package tickets

import (
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"
)

// Loopback serves tickets for a process that has no HTTP server. It opens a port only when the first one is issued.
// The zero value is ready to use.
type Loopback struct {
	office Office
	mu     sync.Mutex
	server *http.Server
}

// Publish returns the address at which the object is served.
func (l *Loopback) Publish(name string, object http.Handler) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.server == nil {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return "", fmt.Errorf("open a loopback port to serve %s: %w", name, err)
		}
		server := &http.Server{Addr: listener.Addr().String(), Handler: &l.office, ReadHeaderTimeout: 10 * time.Second}
		go func() { _ = server.Serve(listener) }()
		l.server = server
	}
	path, err := l.office.Issue(name, object)
	return "http://" + l.server.Addr + path, err
}

// Close ends every address.
func (l *Loopback) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.server != nil {
		_ = l.server.Close()
	}
}
