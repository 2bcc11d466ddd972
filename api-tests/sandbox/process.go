package sandbox

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"text/template"
	"time"
)

//go:embed gns3_server.conf.tmpl
var configTemplate string

// startTimeout is far above the usual few seconds, for loaded machines.
const startTimeout = 5 * time.Minute

// process is one gns3-server with its own folder and ports.
type process struct {
	installation
	dir    string
	port   int
	ports  *portRange
	env    []string
	docker *dockerDaemon

	lifeline io.Closer // Closing it makes the supervisor kill the server and its nodes.
	exited   chan struct{}
}

// newProcess claims ports and fills a folder. The folder is named after the
// ports, so what a killed test leaves behind is cleared by a later one.
func newProcess(ctx context.Context, in installation, options Options) (*process, error) {
	cache, err := CacheDir()
	if err != nil {
		return nil, err
	}
	ports, err := claimPorts(options.Nodes)
	if err != nil {
		return nil, err
	}
	p := &process{installation: in, ports: ports, port: options.Port, dir: filepath.Join(cache, "run", strconv.Itoa(ports.first))}
	p.env = in.environment(p.dir)
	if options.Docker {
		if p.docker, err = newDockerDaemon(ctx, ports.first); err != nil {
			return nil, errors.Join(err, p.remove())
		}
		p.env = append(in.environment(p.dir, p.docker.programFolders()...), p.docker.hostVariable())
	}
	p.env = append(p.env, fmt.Sprint("GNS3KIT_SECOND_COMPUTE=", options.SecondCompute))
	if p.port == 0 {
		p.port = ports.first + 1
	}
	if err := p.configure(ctx, options.TLS); err != nil {
		return nil, errors.Join(err, p.remove())
	}
	return p, nil
}

func (p *process) configure(ctx context.Context, useTLS bool) error {
	var config bytes.Buffer
	err := template.Must(template.New("").Parse(configTemplate)).Execute(&config, struct {
		Dir, User, Password, VPCS string
		Port, FirstPort, LastPort int
		TLS                       bool
	}{p.dir, user, password, p.vpcs(ctx), p.port, p.ports.first + ownPorts, p.ports.last, useTLS})
	if err := errors.Join(err, emptyDir(p.dir)); err != nil {
		return err
	}
	if useTLS {
		if err := writeCertificates(p.dir); err != nil {
			return err
		}
	}
	return errors.Join(
		os.WriteFile(p.path("gns3_server.conf"), config.Bytes(), 0o600),
		os.WriteFile(p.path("loopback_server.py"), loopbackServer, 0o644),
	)
}

func (p *process) path(name string) string { return filepath.Join(p.dir, name) }

// start returns once the server accepts connections.
func (p *process) start(ctx context.Context) error {
	if err := requireFree(p.port); err != nil {
		return err
	}
	log, err := os.OpenFile(p.path(logName), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	defer log.Close()
	server := []string{p.python, p.path("loopback_server.py"), "--config", p.path("gns3_server.conf")}
	if p.docker != nil {
		server = p.docker.before(server)
	}
	command := exec.Command(filepath.Join(p.standIns, "supervisor"), server...)
	command.Dir, command.Env = p.dir, p.env
	command.Stdout, command.Stderr = log, log
	lifeline, err := command.StdinPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	p.lifeline, p.exited = lifeline, exited
	go func() {
		_ = command.Wait() // The log says why.
		close(exited)
	}()
	if p.docker != nil {
		if err := p.loadImages(ctx); err != nil {
			return err
		}
	}
	return p.await(ctx, "listen", func(context.Context) error {
		conn, err := net.Dial("tcp", loopbackAddress(p.port))
		if err != nil {
			return err
		}
		return conn.Close()
	})
}

// await repeats check until it passes, the server exits or time runs out.
func (p *process) await(ctx context.Context, what string, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		err := check(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-ticker.C:
			continue
		case <-p.exited:
			err = errors.New("it exited")
		case <-ctx.Done():
			err = errors.Join(ctx.Err(), err)
		}
		log, _ := os.ReadFile(p.path(logName))
		return fmt.Errorf("gns3-server did not %s: %w; its log ends:\n%s", what, err, tail(string(log)))
	}
}

// kill returns when the server and everything it started are gone.
func (p *process) kill() {
	if p.lifeline != nil {
		p.lifeline.Close()
		<-p.exited
	}
	if p.docker != nil {
		p.docker.clear()
	}
}

func (p *process) remove() error {
	p.kill()
	defer p.ports.release()
	return os.RemoveAll(p.dir)
}
