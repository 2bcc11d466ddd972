// Package gns3client is a typed client for the controller API of GNS3 2.2, 3.0 and 3.1.
//
// It logs in when first needed, hides the differences between server versions, and reads state back
// where the server reports a success that it did not have. Every argument that identifies an object
// takes its id or its exact name. Names are looked up on each call and never cached, so a call cannot
// act on an object that used to have the name; an id saves that request.
//
// A Client is safe for concurrent use.
package gns3client

import (
	"crypto/tls"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/go-resty/resty/v2"
)

const (
	connectTimeout = 10 * time.Second
	// idleTimeout stays below the 5 s after which the server drops a connection: a write sent
	// into that race fails, and writes are not retried.
	idleTimeout = 3 * time.Second
)

// Client talks to one GNS3 controller as one user.
type Client struct {
	Projects   *ProjectService
	Nodes      *NodeService
	Links      *LinkService
	Templates  *TemplateService
	Computes   *ComputeService
	Captures   *CaptureService
	Snapshots  *SnapshotService
	Drawings   *DrawingService
	Symbols    *SymbolService
	Appliances *ApplianceService
	Images     *ImageService
	Markers    *MarkerService

	config Config
	base   *url.URL
	tls    *tls.Config
	rest   *resty.Client
	server shared[ServerVersion]
	token  shared[string]

	statusTimeout time.Duration

	triedKeptLogin atomic.Bool
}

// New checks the configuration and returns a client. It contacts nothing.
func New(config Config) (*Client, error) {
	base, err := config.takeURL()
	if err != nil {
		return nil, err
	}
	tlsConfig, err := config.tlsConfig()
	if err != nil {
		return nil, err
	}
	c := &Client{config: config, base: base, tls: tlsConfig, statusTimeout: statusTimeout}
	c.rest = newREST(&http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSClientConfig:     tlsConfig.Clone(),
		TLSHandshakeTimeout: connectTimeout,
		MaxIdleConnsPerHost: maxParallel,
		IdleConnTimeout:     idleTimeout,
	})
	if config.Token != "" {
		c.token.set(config.Token)
	}
	c.Projects = &ProjectService{c}
	c.Nodes = &NodeService{c}
	c.Links = &LinkService{c}
	c.Templates = &TemplateService{c}
	c.Computes = &ComputeService{c}
	c.Captures = &CaptureService{c}
	c.Snapshots = &SnapshotService{c}
	c.Drawings = &DrawingService{c}
	c.Symbols = &SymbolService{c}
	c.Appliances = &ApplianceService{c}
	c.Images = &ImageService{c}
	c.Markers = &MarkerService{c}
	return c, nil
}

// URL returns the server's address, without credentials.
func (c *Client) URL() string { return c.base.String() }

// Close drops idle connections. It does not log out, which would end the user's other logins too.
func (c *Client) Close() { c.rest.GetClient().CloseIdleConnections() }
