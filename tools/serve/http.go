package serve

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/tools"
	"github.com/gns3kit/gns3kit/tools/internal/tickets"
)

const (
	// maxRequestBytes is the SDK's limit for a message on stdio, so that a call fits every transport or none.
	maxRequestBytes = 16 << 20
	// connectionIdleLimit ends the MCP session of a client that vanished. Its terminals and jobs stay with its user.
	connectionIdleLimit = 12 * time.Hour
	// firstStatelessProtocol needs the stateless handler; older clients can cancel only through the stateful one.
	firstStatelessProtocol = "2026-07-28"
)

// HTTPOptions say where and for whom to serve.
type HTTPOptions struct {
	// Address is HOST:PORT; a port alone means loopback.
	Address           string
	CertFile, KeyFile string
	// AllowedHosts are the names that clients may use for this server, besides localhost and IP addresses.
	AllowedHosts []string
	// AllowedOrigins are the web pages that may call, such as https://app.example.
	AllowedOrigins []string
	// GNS3 names the server. Its credentials are not used: each caller brings their own.
	GNS3 gns3client.Config
}

// HTTP serves Streamable HTTP and SSE until the context ends. It calls listening with its address once that accepts.
func HTTP(ctx context.Context, service *tools.Service, options HTTPOptions, listening func(url string)) error {
	handler, err := NewHandler(service, options)
	if err != nil {
		return err
	}
	defer handler.Close()
	listener, scheme, err := listen(ctx, options)
	if err != nil {
		return err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	listening(scheme + "://" + listener.Addr().String())
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func listen(ctx context.Context, options HTTPOptions) (listener net.Listener, scheme string, err error) {
	var secure *tls.Config
	if options.CertFile != "" || options.KeyFile != "" {
		certificate, err := tls.LoadX509KeyPair(options.CertFile, options.KeyFile)
		if err != nil {
			return nil, "", fmt.Errorf("load the TLS certificate and key: %w", err)
		}
		secure = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	address := options.Address
	if port := strings.TrimPrefix(address, ":"); !strings.Contains(port, ":") {
		address = "127.0.0.1:" + port
	}
	listener, err = new(net.ListenConfig).Listen(ctx, "tcp", address)
	switch {
	case err != nil:
		return nil, "", fmt.Errorf("%w; give --http a free PORT or HOST:PORT", err)
	case secure != nil:
		return tls.NewListener(listener, secure), "https", nil
	}
	return listener, "http", nil
}

// Handler answers at /mcp and at the addresses of GNS3's own MCP service.
type Handler struct {
	http.Handler
	logins *logins
	server *mcp.Server
}

// NewHandler returns the handler that HTTP serves. It ignores the address and certificate in the options.
func NewHandler(service *tools.Service, options HTTPOptions) (*Handler, error) {
	guard, err := newGuard(options)
	if err != nil {
		return nil, err
	}
	office := new(tickets.Office)
	logins, err := newLogins(service, options.GNS3, office)
	if err != nil {
		return nil, err
	}
	server := service.MCPServer(accessOf)
	sse := newSSE(server, logins)

	mux := http.NewServeMux()
	mux.Handle("/mcp", logins.require(streamable(server)))
	mux.HandleFunc("GET /v3/mcp/{$}", describeService)
	mux.Handle("GET "+ssePath, tokenFromQuery(logins.require(http.HandlerFunc(sse.stream))))
	mux.HandleFunc("POST "+messagesPath+"{$}", sse.receive)
	mux.Handle("GET "+tickets.Prefix, office)
	return &Handler{Handler: guard.protect(mux), logins: logins, server: server}, nil
}

// Close ends every caller's work and connections.
func (h *Handler) Close() {
	h.logins.close()
	for session := range h.server.Sessions() {
		go func() { _ = session.Close() }()
	}
}

func streamable(server *mcp.Server) http.Handler {
	theServer := func(*http.Request) *mcp.Server { return server }
	// The guard checks Host for every route, on every interface.
	options := mcp.StreamableHTTPOptions{DisableLocalhostProtection: true, MaxRequestBodyBytes: maxRequestBytes, SessionTimeout: connectionIdleLimit}
	stateful := mcp.NewStreamableHTTPHandler(theServer, new(options))
	options.Stateless, options.PropagateRequestCancellation = true, true
	stateless := mcp.NewStreamableHTTPHandler(theServer, &options)

	// The SDK ties a session to its user, and carries values to a tool, only through its own token middleware.
	tieToUser := auth.RequireBearerToken(func(ctx context.Context, _ string, _ *http.Request) (*auth.TokenInfo, error) {
		visit := visitOf(ctx)
		return &auth.TokenInfo{UserID: "user:" + visit.user, Extra: map[string]any{accessKey: visit.access}}, nil
	}, &auth.RequireBearerTokenOptions{AllowMissingExpiration: true})
	return tieToUser(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") >= firstStatelessProtocol {
			stateless.ServeHTTP(w, r)
		} else {
			stateful.ServeHTTP(w, r)
		}
	}))
}

const accessKey = "access"

// accessOf finds the caller of a Streamable HTTP request on the request itself, and that of an SSE one on its stream.
func accessOf(ctx context.Context, request *mcp.CallToolRequest) tools.Access {
	if request.Extra != nil && request.Extra.TokenInfo != nil {
		return request.Extra.TokenInfo.Extra[accessKey].(tools.Access)
	}
	return visitOf(ctx).access
}

func describeService(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, `{"name":"gns3kit","version":"1.0.0",`+
		`"authentication":["Authorization: Bearer <jwt or API key>","?token=<jwt or API key>"],`+
		`"transports":{"sse":"`+ssePath+`","streamable_http":"/mcp"}}`)
}
