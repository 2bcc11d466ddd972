// Package sandbox runs a real gns3-server on loopback, with the templates "FRR"
// (a real router under QEMU), "VPCS" and "Ethernet switch", and with Docker also
// "FRR-docker", "Linux" (busybox) and "Linux-iproute2" (bash). It installs what it
// needs into a cache folder, starts no system service, and no process of it
// outlives the program that started it.
package sandbox

import (
	"cmp"
	"context"
	"errors"

	"golang.org/x/sync/errgroup"
)

// Version is a release of gns3-server on PyPI.
type Version string

// The releases that gns3kit is tested against.
const (
	V22 Version = "2.2.61"
	V30 Version = "3.0.6"
	V31 Version = "3.1.0a7"
)

// SecondCompute is the name of the compute that [Options.SecondCompute] adds.
const SecondCompute = "second"

const (
	user        = "admin"
	password    = "admin"
	logName     = "server.log"
	routerPorts = 4
)

// Options chooses a server. The zero value is 3.0.6 over HTTP on a free port.
type Options struct {
	Version       Version
	Port          int
	TLS           bool // Serve HTTPS with a certificate from a private authority.
	SecondCompute bool // Run a second gns3-server as the compute "second".
	Docker        bool // Run a private Docker daemon, which needs root. The uBridge stand-in links containers on 2.2 and 3.0.
	MCP           bool // Run GNS3's own MCP service, which only 3.1 has.
	Nodes         int  // Open nodes to reserve ports for, if more than [DefaultNodes].
}

// Server is a running sandbox. Stop, Kill and Restart must not be called at the same time.
type Server struct {
	URL      string
	User     string
	Password string
	CAFile   string // Empty without TLS.
	Version  Version
	Dir      string // Holds projects/ and images/, until Stop.
	LogFile  string

	controller, second *process
}

// Start installs what is missing, starts a server and returns when it can run
// nodes. The context bounds only the start.
func Start(ctx context.Context, options Options) (*Server, error) {
	options.Version = cmp.Or(options.Version, V30)
	options.Nodes = max(options.Nodes, DefaultNodes)
	if options.Port != 0 {
		// Said before an installation that can take minutes.
		if err := requireFree(options.Port); err != nil {
			return nil, err
		}
	}
	in, err := install(ctx, options.Version)
	if err != nil {
		return nil, err
	}
	if options.MCP {
		if in.python, err = installMCP(ctx, options.Version); err != nil {
			return nil, err
		}
	}
	controller, err := newProcess(ctx, in, options)
	if err != nil {
		return nil, err
	}
	s := &Server{
		URL: "http://" + loopbackAddress(controller.port), User: user, Password: password,
		Version: options.Version, Dir: controller.dir, LogFile: controller.path(logName), controller: controller,
	}
	if options.TLS {
		s.URL, s.CAFile = "https://"+loopbackAddress(controller.port), controller.path(caName)
	}
	if err := s.boot(ctx, options); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

func (s *Server) boot(ctx context.Context, options Options) (err error) {
	if options.SecondCompute {
		if s.second, err = newProcess(ctx, s.controller.installation, Options{Nodes: options.Nodes}); err != nil {
			return err
		}
	}
	api, err := s.startProcesses(ctx)
	if err != nil {
		return err
	}
	if err := s.furnish(ctx, api); err != nil {
		return err
	}
	return s.awaitComputes(ctx, api)
}

func (s *Server) startProcesses(ctx context.Context) (*API, error) {
	group, groupCtx := errgroup.WithContext(ctx)
	for _, p := range s.processes() {
		group.Go(func() error { return p.start(groupCtx) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return s.API(ctx)
}

func (s *Server) processes() []*process {
	switch {
	case s.controller == nil:
		return nil
	case s.second == nil:
		return []*process{s.controller}
	}
	return []*process{s.controller, s.second}
}

// Env returns the GNS3_* variables that point gns3kit at this server.
func (s *Server) Env() []string {
	env := []string{"GNS3_URL=" + s.URL, "GNS3_USER=" + s.User, "GNS3_PASSWORD=" + s.Password}
	if s.CAFile != "" {
		env = append(env, "GNS3_CA_FILE="+s.CAFile)
	}
	return env
}

// Kill ends the server and its nodes with SIGKILL, as a crash of the machine
// would. Projects and ports are kept for Restart.
func (s *Server) Kill() {
	for _, p := range s.processes() {
		p.kill()
	}
}

// Restart kills the server if it runs, and starts it at the same address with
// the same projects, closed. Tokens stay valid.
func (s *Server) Restart(ctx context.Context) error {
	if s.controller == nil {
		return errors.New("a stopped sandbox cannot be restarted; use Kill instead of Stop")
	}
	s.Kill()
	api, err := s.startProcesses(ctx)
	if err != nil {
		return err
	}
	return s.awaitComputes(ctx, api)
}

// Stop ends every process of the sandbox and deletes its projects. It may be called twice.
func (s *Server) Stop() {
	for _, p := range s.processes() {
		_ = p.remove() // A folder left behind is cleared by the next sandbox on these ports.
	}
	s.controller, s.second = nil, nil
}
