package gns3client

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-resty/resty/v2"
)

const (
	loginPath    = "/access/users/authenticate"
	ownUserPath  = "/access/users/me"
	factoryLogin = "admin"
	apiKeyPrefix = "gns3_"
)

// Authenticate proves the credentials to the server and returns the user's name. A 2.2 server
// with its login turned off takes anything for a password: the error is then both ErrUnauthorized
// and ErrNoLogin, and all other calls work.
func (c *Client) Authenticate(ctx context.Context) (identity string, err error) {
	server, err := c.server.get(ctx, c.detect)
	if err != nil {
		return "", err
	}
	if !server.has(tokens) {
		return c.authenticateWithPassword(ctx)
	}
	me, err := c.whoAmI(ctx)
	return me.Username, err
}

func (c *Client) authenticateWithPassword(ctx context.Context) (identity string, err error) {
	probe := request{method: http.MethodGet, path: "/v2/computes"}
	if _, err := c.sendWithPassword(ctx, probe); err != nil {
		return "", err
	}
	if _, err := c.send(ctx, probe, ""); !errors.Is(err, ErrUnauthorized) {
		return "", cmp.Or(err, failf(ErrUnauthorized, "%w, so nobody can prove who they are; set auth = True in its configuration", ErrNoLogin))
	}
	identity, _, _ = c.account()
	return identity, nil
}

type user struct {
	Username     string `json:"username"`
	IsSuperadmin bool   `json:"is_superadmin"`
	UpdatedAt    string `json:"updated_at"`
	LastLogin    string `json:"last_login"`
}

func (c *Client) whoAmI(ctx context.Context) (user, error) {
	return get[user](ctx, c, ownUserPath)
}

// account returns the user and password to log in with, if there are any.
func (c *Client) account() (user, password string, ok bool) {
	switch {
	case c.config.User != "":
		return c.config.User, c.config.Password, true
	case c.config.Token != "":
		return "", "", false
	case c.config.Password != "":
		return factoryLogin, c.config.Password, true
	case isLoopback(c.base.Hostname()):
		return factoryLogin, factoryLogin, true
	}
	return "", "", false
}

func (c *Client) login(ctx context.Context) (token string, err error) {
	user, password, ok := c.account()
	if !ok {
		return "", c.loginRefused()
	}
	if c.config.LoginDir == "" {
		return c.requestToken(ctx, user, password)
	}
	file := c.loginFile(user, password)
	// A later login follows a refusal, and the kept token is the one that was refused.
	if !c.triedKeptLogin.Swap(true) {
		if token, ok := c.resumeLogin(ctx, file); ok {
			return token, nil
		}
	}
	if token, err = c.requestToken(ctx, user, password); err == nil {
		c.keepLogin(ctx, file, token)
	}
	return token, err
}

func (c *Client) requestToken(ctx context.Context, user, password string) (token string, err error) {
	reply, err := decode[struct {
		AccessToken string `json:"access_token"`
	}](c.send(ctx, request{
		method:  http.MethodPost,
		path:    "/v3" + loginPath,
		body:    map[string]string{"username": user, "password": password},
		timeout: loginTimeout,
	}, ""))
	// A 422 quotes the request, password included.
	if errors.Is(err, ErrUnauthorized) || hasStatus(err, http.StatusUnprocessableEntity) {
		return "", c.loginRefused()
	}
	return reply.AccessToken, err
}

func (c *Client) loginRefused() error {
	if c.config.User == "" && c.config.Password == "" {
		return failf(ErrUnauthorized, "the GNS3 server at %s needs a login; set GNS3_USER and GNS3_PASSWORD, or GNS3_TOKEN", c.base)
	}
	user, _, _ := c.account()
	return failf(ErrUnauthorized, "the GNS3 server at %s refused the password of user %q; check GNS3_USER and GNS3_PASSWORD", c.base, user)
}

// sendWithPassword authenticates as GNS3 2.2 expects, in every request.
func (c *Client) sendWithPassword(ctx context.Context, r request) (*resty.Response, error) {
	user, password, ok := c.account()
	authorization := ""
	if ok {
		authorization = "Basic " + base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%s:%s", user, password))
	} else if c.config.Token != "" && r.path != "/v2/version" {
		// Without this, any string would pass for a token on a server that has no login.
		return nil, failf(ErrUnauthorized, "the server at %s is GNS3 2.2, which has no tokens; use GNS3_USER and GNS3_PASSWORD", c.base)
	}
	response, err := c.send(ctx, r, authorization)
	if errors.Is(err, ErrUnauthorized) {
		return nil, c.loginRefused()
	}
	return response, err
}

func isAPIKey(token string) bool { return strings.HasPrefix(token, apiKeyPrefix) }
