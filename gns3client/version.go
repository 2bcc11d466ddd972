package gns3client

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"sync"
)

// ServerVersion is what the server says of itself.
type ServerVersion struct {
	Version        string `json:"version"`
	ControllerHost string `json:"controller_host,omitempty"`
	Local          bool   `json:"local"`

	release release
}

// feature is the first GNS3 release that has a route or a behaviour.
type feature string

// Every difference between server versions that the client acts on.
const (
	tokens              feature = "3.0.0" // before it: /v2 and HTTP Basic
	captureRoutes       feature = "3.0.0" // before it: start_capture, stop_capture and pcap
	defaultSymbolsRoute feature = "3.0.0"
	remoteLoad          feature = "3.0.0"
	linkReset           feature = "3.0.0"
	projectLock         feature = "3.0.0"
	imageStore          feature = "3.0.0"
	applianceInstall    feature = "3.0.0"
	computeOverride     feature = "3.0.0" // before it, a template's own compute always wins
	uncheckedProperties feature = "3.0.0" // a new node keeps any property that it is sent, but not a template_id
	computeConnect      feature = "3.0.0"
	nodeDisks           feature = "3.0.0"
	tags                feature = "3.1.0a1"
	symbolDelete        feature = "3.1.0a1"
	statisticsTotals    feature = "3.1.0a1"
	webConsoles         feature = "3.1.0a2" // the WebSocket also relays ssh and docker_exec consoles
	filtersIcon         feature = "3.1.0a1"
	webWireshark        feature = "3.1.0a1"
	renamedDuplicate    feature = "3.1.0a3" // before it, a project that was renamed cannot be copied
	nodeFileRoutes      feature = "3.1.0a4"
	parallelCreation    feature = "3.1.0a5" // UDP ports and project registration are locked
	netmikoDeviceType   feature = "3.1.0a6"
	imageUseCheck       feature = "3.1.0a7" // the server refuses to delete an image that a node uses
	soundLinks          feature = "3.1.0a7" // see link_repair.go
	soundStop           feature = "3.1.0a7" // see node_repair.go
	bridgeSockets       feature = "3.1.0a7" // uBridge is reached by a Unix socket, not by a port that is chosen in a race
	switchFilters       feature = "3.1.0a7" // a built-in switch applies filters
	markers             feature = "3.1.0a7"
	netemFilters        feature = "3.1.0a7"
)

// release is major, minor, patch, stage and the number within the stage.
type release [5]int

var releasePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{1,4})\.(\d{1,4})(?:\.(\d{1,4}))?\.?(dev|a|b|rc)?(\d{0,4})`)
})

func parseRelease(version string) (release, bool) {
	parts := releasePattern().FindStringSubmatch(version)
	if parts == nil {
		return release{}, false
	}
	var parsed release
	for i, digits := range parts[1:] {
		parsed[i], _ = strconv.Atoi(digits) // an absent part is zero
	}
	// GNS3 numbers a development build after the alpha that it leads to: dev6 follows a5.
	parsed[3] = map[string]int{"dev": 0, "a": 0, "b": 1, "rc": 2, "": 3}[parts[4]]
	return parsed, true
}

func (v ServerVersion) has(f feature) bool {
	since, _ := parseRelease(string(f))
	if f == "3.0.0" {
		return v.release[0] >= since[0] // its pre-releases too
	}
	return slices.Compare(v.release[:], since[:]) >= 0
}

func (v ServerVersion) prefix() string {
	if v.has(tokens) {
		return "/v3"
	}
	return "/v2"
}

// Version asks the server what it is. GNS3 3 answers without a login.
func (c *Client) Version(ctx context.Context) (ServerVersion, error) {
	server, err := c.detect(ctx)
	if err == nil {
		c.server.set(server)
	}
	return server, err
}

func (c *Client) detect(ctx context.Context) (ServerVersion, error) {
	probe := request{method: http.MethodGet, path: "/v3/version", timeout: loginTimeout}
	response, err := c.send(ctx, probe, "")
	if hasStatus(err, http.StatusNotFound) || hasStatus(err, http.StatusUnauthorized) {
		probe.path = "/v2/version"
		response, err = c.sendWithPassword(ctx, probe)
	}
	if err != nil && !hasStatus(err, http.StatusNotFound) {
		return ServerVersion{}, err
	}
	server, err := decode[ServerVersion](response, err)
	var ok bool
	if server.release, ok = parseRelease(server.Version); err != nil || !ok {
		return ServerVersion{}, failf(ErrUnreachable, "what answers at %s is not a GNS3 server; set GNS3_URL to the controller's address and port", c.base)
	}
	return server, nil
}

func (c *Client) has(ctx context.Context, f feature) (bool, error) {
	server, err := c.server.get(ctx, c.detect)
	return server.has(f), err
}

// need fails with ErrUnsupported, naming the release that can do what was asked.
func (c *Client) need(ctx context.Context, f feature, what string) error {
	server, err := c.server.get(ctx, c.detect)
	if err != nil || server.has(f) {
		return err
	}
	return kindError{fmt.Errorf("%s needs GNS3 %s or later, and this server is %s", what, f, server.Version), ErrUnsupported}
}
