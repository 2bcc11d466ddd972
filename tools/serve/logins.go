package serve

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/tools"
	"github.com/gns3kit/gns3kit/tools/internal/tickets"
)

const (
	// recheckAfter bounds how long revoked credentials keep their terminals and jobs. GNS3 checks its own on each request.
	recheckAfter = time.Minute
	forgetAfter  = time.Hour
	checkTimeout = 30 * time.Second
)

var errNoCredentials = fmt.Errorf("%w: send a GNS3 JWT or API key as Authorization: Bearer TOKEN", gns3client.ErrUnauthorized)

// credentials are a token or, for GNS3 2.2 which has none, a user and password.
type credentials struct{ token, user, password string }

func credentialsOf(r *http.Request) (credentials, error) {
	if user, password, ok := r.BasicAuth(); ok && user != "" && password != "" {
		return credentials{user: user, password: password}, nil
	}
	if words := strings.Fields(r.Header.Get("Authorization")); len(words) == 2 && strings.EqualFold(words[0], "Bearer") {
		return credentials{token: words[1]}, nil
	}
	return credentials{}, errNoCredentials
}

// login is credentials that GNS3 accepted.
type login struct {
	user    string
	client  *gns3client.Client
	caller  *tools.Caller
	checked time.Time
}

// logins has GNS3 check each caller's credentials. State belongs to the user, so it outlives a token.
type logins struct {
	service  *tools.Service
	gns3     gns3client.Config
	office   *tickets.Office
	checking singleflight.Group

	mu      sync.Mutex
	known   map[credentials]login
	callers map[string]*tools.Caller
}

func newLogins(service *tools.Service, gns3 gns3client.Config, office *tickets.Office) (*logins, error) {
	// Bad settings should stop the start, not each call.
	probe, err := gns3client.New(gns3)
	if err != nil {
		return nil, err
	}
	// A login inside the URL would stand in for any token that GNS3 refuses.
	gns3.URL = probe.URL()
	return &logins{service: service, gns3: gns3, office: office, known: map[credentials]login{}, callers: map[string]*tools.Caller{}}, nil
}

func (l *logins) check(given credentials) (login, error) {
	l.mu.Lock()
	previous := l.known[given]
	l.mu.Unlock()
	if time.Since(previous.checked) < recheckAfter {
		return previous, nil
	}
	checked, err, _ := l.checking.Do(fmt.Sprintf("%q", given), func() (any, error) { return l.ask(given, previous.client) })
	return checked.(login), err
}

// ask has GNS3 say whose credentials these are. The client is the one made for them before, if any.
func (l *logins) ask(given credentials, client *gns3client.Client) (_ login, err error) {
	if client == nil {
		config := l.gns3
		config.Token, config.User, config.Password = given.token, given.user, given.password
		if client, err = gns3client.New(config); err != nil {
			return login{}, err
		}
	}
	// Several requests share this check, so none of their contexts may end it.
	ctx, cancel := context.WithTimeout(context.Background(), checkTimeout)
	defer cancel()
	user, err := client.Authenticate(ctx)
	if err != nil {
		client.Close()
		return login{}, err
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.known, func(_ credentials, old login) bool { return time.Since(old.checked) > forgetAfter })
	if l.callers[user] == nil {
		l.callers[user] = l.service.NewCallerNamed(user)
	}
	l.known[given] = login{user: user, client: client, caller: l.callers[user], checked: time.Now()}
	return l.known[given], nil
}

func (l *logins) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	var closing sync.WaitGroup
	for _, caller := range l.callers {
		closing.Go(caller.Close)
	}
	closing.Wait()
	for _, known := range l.known {
		known.client.Close()
	}
}

// visit is an authenticated request.
type visit struct {
	credentials credentials
	user        string
	access      tools.Access
}

type visitKey struct{}

func visitOf(ctx context.Context) visit {
	return ctx.Value(visitKey{}).(visit)
}

// require lets only authenticated requests through, each with its visit in the context.
func (l *logins) require(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given, err := credentialsOf(r)
		var accepted login
		if err == nil {
			accepted, err = l.check(given)
		}
		if err != nil {
			refuse(w, err)
			return
		}
		base := baseURL(r)
		publish := func(name string, object http.Handler) (string, error) {
			path, err := l.office.Issue(name, object)
			return base + path, err
		}
		access := tools.Access{Caller: accepted.caller, GNS3: accepted.client, Publish: publish}
		r = r.Clone(context.WithValue(r.Context(), visitKey{}, visit{given, accepted.user, access}))
		// The SDK's middleware wants a bearer token, but has no need of the real one.
		r.Header.Set("Authorization", "Bearer checked")
		next.ServeHTTP(w, r)
	})
}

func refuse(w http.ResponseWriter, err error) {
	status := http.StatusBadGateway
	if errors.Is(err, gns3client.ErrUnauthorized) {
		w.Header().Set("WWW-Authenticate", `Bearer realm="gns3kit"`)
		status = http.StatusUnauthorized
	}
	http.Error(w, err.Error(), status)
}
