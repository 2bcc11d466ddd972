package gns3client

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-resty/resty/v2"
	fastjson "github.com/segmentio/encoding/json"
)

const (
	// maxReplyBytes is the largest reply that is read into memory. Downloads are streamed.
	maxReplyBytes = 64 << 20

	loginTimeout = 20 * time.Second
	readTimeout  = 2 * time.Minute
	// writeTimeout is above the server's longest wait, 20 minutes for creating a node.
	writeTimeout = 25 * time.Minute
	// hashingTimeout is for lists in which the server first computes a checksum of every disk image.
	hashingTimeout = 15 * time.Minute
	readRetries    = 2
)

// request is one call to the API.
type request struct {
	method  string
	path    string // after /v2 or /v3, already escaped
	query   url.Values
	body    any           // []byte and localFile are sent as they are, anything else as JSON
	timeout time.Duration // zero picks one by method
	stream  bool          // the caller reads and closes the body, and only ctx limits the time
}

func newREST(transport http.RoundTripper) *resty.Client {
	return resty.NewWithClient(&http.Client{
		Transport: transport,
		// A redirect would turn a write into a read, or carry the password to another host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}).
		SetLogger(silent{}).
		SetPreRequestHook(attachLocalFile).
		SetHeader("User-Agent", "gns3kit").
		SetResponseBodyLimit(maxReplyBytes).
		SetRetryCount(readRetries).
		SetRetryWaitTime(50 * time.Millisecond).
		SetRetryMaxWaitTime(500 * time.Millisecond).
		AddRetryCondition(worthRetrying)
}

// worthRetrying repeats only reads: the server finishes a write even when its reply is lost.
func worthRetrying(response *resty.Response, err error) bool {
	if response == nil || response.Request.Method != http.MethodGet {
		return false
	}
	if err != nil {
		return !neverSent(err) && !errors.Is(err, resty.ErrResponseBodyTooLarge)
	}
	if !isGatewayFailure(response.StatusCode()) {
		return false
	}
	if response.Request.Attempt <= readRetries {
		response.RawBody().Close() // resty leaves a streamed body open
	}
	return true
}

func isGatewayFailure(status int) bool {
	return status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout
}

func neverSent(err error) bool {
	dial, ok := errors.AsType[*net.OpError](err)
	return (ok && dial.Op == "dial") || isUntrusted(err) || errors.Is(err, errWrongFingerprint) || errors.Is(err, http.ErrSchemeMismatch)
}

func isUntrusted(err error) bool {
	_, ok := errors.AsType[*tls.CertificateVerificationError](err)
	return ok
}

// silent keeps resty off standard error.
type silent struct{}

func (silent) Errorf(string, ...any) {}
func (silent) Warnf(string, ...any)  {}
func (silent) Debugf(string, ...any) {}

// do sends a request as the user, logging in again once if the token has expired.
func (c *Client) do(ctx context.Context, r request) (*resty.Response, error) {
	server, err := c.server.get(ctx, c.detect)
	if err != nil {
		return nil, err
	}
	r.path = server.prefix() + r.path
	if !server.has(tokens) {
		return c.sendWithPassword(ctx, r)
	}
	for attempt := 0; ; attempt++ {
		token, err := c.token.get(ctx, c.login)
		if err != nil {
			return nil, err
		}
		response, err := c.send(ctx, r, "Bearer "+token)
		switch {
		case !errors.Is(err, ErrUnauthorized):
			return response, err
		case token == c.config.Token && c.config.User == "":
			return nil, fmt.Errorf("the GNS3 server at %s refused the token (%w); get a new one, or set GNS3_USER and GNS3_PASSWORD", c.base, err)
		case attempt > 0:
			return nil, err
		}
		c.token.forget(token)
	}
}

// send makes one exchange. Here the request's path includes the API prefix.
func (c *Client) send(ctx context.Context, r request, authorization string) (*resty.Response, error) {
	limited := ctx
	if !r.stream {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, r.limit())
		defer cancel()
	}
	outgoing := c.rest.R().SetContext(limited).SetQueryParamsFromValues(r.query).SetDoNotParseResponse(r.stream)
	if authorization != "" {
		outgoing.SetHeader("Authorization", authorization)
	}
	if raw, ok := r.body.([]byte); ok {
		outgoing.SetHeader("Content-Type", "application/octet-stream").SetBody(append([]byte{}, raw...)) // resty refuses nil
	} else if file, ok := r.body.(localFile); ok {
		outgoing.SetContext(context.WithValue(limited, localFileKey{}, file))
	} else if r.body != nil {
		encoded, err := json.Marshal(r.body)
		if err != nil {
			return nil, err
		}
		outgoing.SetHeader("Content-Type", "application/json").SetBody(encoded)
	}
	response, err := outgoing.Execute(r.method, c.URL()+r.path)
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, c.unreachable(r, err)
	case !response.IsSuccess():
		return nil, c.refusal(r, response, authorization)
	}
	return response, nil
}

func (r request) limit() time.Duration {
	if _, isFile := r.body.(localFile); isFile {
		return transferTimeout
	}
	if r.method == http.MethodGet {
		return cmp.Or(r.timeout, readTimeout)
	}
	return cmp.Or(r.timeout, writeTimeout)
}

func (c *Client) refusal(r request, response *resty.Response, authorization string) error {
	body := response.Body()
	if r.stream {
		body, _ = io.ReadAll(io.LimitReader(response.RawBody(), 16*maxMessageLength)) // the status is enough without it
		response.RawBody().Close()
	}
	refusal := newAPIError(response.StatusCode(), body)
	if location := response.Header().Get("Location"); location != "" {
		refusal.Message = "it redirects to " + location + "; set GNS3_URL to the server's final address"
	}
	if _, credential, ok := strings.Cut(authorization, " "); ok && len(credential) >= shortestToken {
		refusal.Message = strings.ReplaceAll(refusal.Message, credential, "[hidden]")
	}
	refusal.Message = shorten(refusal.Message)
	if refusal.Status == http.StatusInternalServerError {
		c.Close() // the server resets this connection, which would fail the next write
	}
	if isGatewayFailure(refusal.Status) {
		return failf(ErrUnreachable, "%w%s", refusal, r.uncertainty())
	}
	return refusal
}

// shortestToken keeps a one-letter "token" from garbling the message that it is hidden in.
const shortestToken = 8

func (c *Client) unreachable(r request, err error) error {
	if errors.Is(err, resty.ErrResponseBodyTooLarge) {
		return fmt.Errorf("the server's reply is larger than the limit of %d MiB", maxReplyBytes>>20)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if server, known := c.server.peek(); known {
		c.server.forget(server) // it may come back as another version
	}
	switch {
	case isUntrusted(err):
		return failf(ErrUnreachable, "cannot trust the GNS3 server at %s (%w); set GNS3_CA_FILE to its CA certificate, or GNS3_CERT_SHA256 to its fingerprint", c.base, err)
	case neverSent(err):
		return failf(ErrUnreachable, "cannot reach a GNS3 server at %s (%w); start it, or set GNS3_URL to its address", c.base, err)
	case errors.Is(err, context.DeadlineExceeded):
		return failf(ErrUnreachable, "the GNS3 server at %s did not answer within %s%s", c.base, r.limit(), r.uncertainty())
	}
	return failf(ErrUnreachable, "lost the connection to the GNS3 server at %s (%w)%s", c.base, err, r.uncertainty())
}

func (r request) uncertainty() string {
	if r.method == http.MethodGet || strings.HasSuffix(r.path, loginPath) {
		return "; check that it is running and that GNS3_URL is right"
	}
	return "; it may still have made the change, so look before trying again"
}

// call sends a request and decodes its JSON reply.
func call[T any](ctx context.Context, c *Client, r request) (T, error) {
	return decode[T](c.do(ctx, r))
}

func decode[T any](response *resty.Response, err error) (T, error) {
	var reply T
	if err != nil {
		return reply, err
	}
	// With encoding/json, decoding a list of nodes is most of what a call adds to the server's own time.
	if err := fastjson.Unmarshal(response.Body(), &reply); err != nil {
		sent := request{method: response.Request.Method, path: response.Request.RawRequest.URL.Path}
		if strings.HasSuffix(sent.path, loginPath) {
			err = errors.New("no token") // the decoder's error quotes the reply
		}
		return reply, fmt.Errorf("the reply to %s is not what GNS3 sends (%w)%s", sent.path, err, sent.uncertainty())
	}
	return reply, nil
}

func get[T any](ctx context.Context, c *Client, path string) (T, error) {
	return call[T](ctx, c, request{method: http.MethodGet, path: path})
}

func post[T any](ctx context.Context, c *Client, path string, body any) (T, error) {
	return call[T](ctx, c, request{method: http.MethodPost, path: path, body: body})
}

func put[T any](ctx context.Context, c *Client, path string, body any) (T, error) {
	return call[T](ctx, c, request{method: http.MethodPut, path: path, body: body})
}

// act posts a body, or none, and ignores the reply.
func (c *Client) act(ctx context.Context, path string, body any) error {
	_, err := c.do(ctx, request{method: http.MethodPost, path: path, body: body})
	return err
}

func (c *Client) remove(ctx context.Context, path string) error {
	_, err := c.do(ctx, request{method: http.MethodDelete, path: path})
	return err
}

// route joins path segments, each escaped.
func route(segments ...string) string {
	var path strings.Builder
	for _, segment := range segments {
		path.WriteString("/" + url.PathEscape(segment))
	}
	return path.String()
}
