// Package tickets hands out short-lived addresses that each give access to one object, so that a result never has to
// carry GNS3 credentials.
package tickets

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

const (
	// Lifetime is how long an address works.
	Lifetime = 10 * time.Minute
	// Prefix is the path under which an Office must be mounted.
	Prefix = "/tickets/"

	maxTickets = 10_000
)

// An Office issues tickets and serves their objects. The zero value is ready to use.
type Office struct {
	mu      sync.Mutex
	objects map[string]http.Handler
}

// Issue returns the path at which the object is served. The name is its last segment, for tools that save by it.
func (o *Office) Issue(name string, object http.Handler) (string, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.objects) >= maxTickets {
		return "", fmt.Errorf("%d download and console addresses are in use; each ends after %s", maxTickets, Lifetime)
	}
	if o.objects == nil {
		o.objects = map[string]http.Handler{}
	}
	ticket := rand.Text()
	o.objects[ticket] = object
	time.AfterFunc(Lifetime, func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		delete(o.objects, ticket)
	})
	// PathEscape leaves nothing that a shell reads inside single quotes.
	return Prefix + ticket + "/" + url.PathEscape(strings.TrimLeft(strings.ReplaceAll(name, "/", "_"), ".")), nil
}

func (o *Office) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ticket, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, Prefix), "/")
	o.mu.Lock()
	object := o.objects[ticket]
	o.mu.Unlock()
	if object == nil {
		http.Error(w, "this address is unknown or has expired; call the tool again for a new one", http.StatusNotFound)
		return
	}
	// An uploaded SVG must not run scripts under this origin.
	w.Header().Set("Content-Security-Policy", "sandbox")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	object.ServeHTTP(w, r)
}
