package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/go-resty/resty/v2"
)

// API is a bare, logged-in REST client. It shares no code with gns3client, so
// tests and benchmarks can use it to check gns3client's work.
type API struct {
	rest *resty.Client
}

// API logs in to the server.
func (s *Server) API(ctx context.Context) (*API, error) {
	rest := resty.New().SetDisableWarn(true).RemoveProxy()
	// The server drops a connection after 5 idle seconds, and could do so just as we reuse it.
	if transport, err := rest.Transport(); err == nil {
		transport.IdleConnTimeout = time.Second
	}
	if s.CAFile != "" {
		rest.SetRootCertificate(s.CAFile)
	}
	api := &API{rest: rest}
	if s.Version == V22 {
		rest.SetBaseURL(s.URL+"/v2").SetBasicAuth(s.User, s.Password)
		return api, nil
	}
	rest.SetBaseURL(s.URL + "/v3")
	var login struct {
		Token string `json:"access_token"`
	}
	err := api.Do(ctx, http.MethodPost, "/access/users/authenticate", Object{"username": s.User, "password": s.Password}, &login)
	rest.SetAuthToken(login.Token)
	return api, err
}

// Object is a JSON request body.
type Object map[string]any

// Do sends body to a path below /v2 or /v3 and decodes the reply into result. Either may be nil.
func (a *API) Do(ctx context.Context, method, path string, body, result any) error {
	request := a.rest.R().SetContext(ctx).SetBody(body)
	if result != nil {
		request.SetResult(result)
	}
	response, err := request.Execute(method, path)
	if err == nil && response.IsError() {
		err = fmt.Errorf("%s %s: %s: %s", method, path, response.Status(), response)
	}
	return err
}

// Token returns the JWT, which is empty on 2.2.
func (a *API) Token() string { return a.rest.Token }

// furnish adds the templates and the second compute to a new server.
func (s *Server) furnish(ctx context.Context, api *API) error {
	for _, name := range []string{routerKernel, routerInitrd} {
		if err := s.addImage(ctx, api, name); err != nil {
			return err
		}
	}
	template := Object{
		"name": "FRR", "template_type": "qemu", "compute_id": "local", "category": "router",
		"symbol": ":/symbols/classic/router.svg", "default_name_format": "R{0}",
		"platform": "x86_64", "qemu_path": "qemu-system-x86_64", "ram": 256,
		"adapters": routerPorts, "adapter_type": "virtio-net-pci", "console_type": "telnet",
		"kernel_image": routerKernel, "initrd": routerInitrd,
		// Without no_timer_check a guest on a busy host can panic at boot; the rest save time.
		"kernel_command_line": "console=ttyS0 quiet loglevel=1 no_timer_check mitigations=off cryptomgr.notests",
		"options":             "-nographic",
	}
	templates := []Object{template}
	if s.controller.docker != nil {
		for _, image := range containerImages {
			templates = append(templates, image.asTemplate())
		}
	}
	for _, template := range templates {
		if err := api.Do(ctx, http.MethodPost, "/templates", template, nil); err != nil {
			return err
		}
	}
	if s.second == nil {
		return nil
	}
	return api.Do(ctx, http.MethodPost, "/computes", Object{
		"name": SecondCompute, "protocol": "http", "host": "127.0.0.1", "port": s.second.port,
		"user": s.User, "password": s.Password,
	}, nil)
}

// addImage puts a router file on every compute. A 3.x controller must be sent
// it, to have it in its database.
func (s *Server) addImage(ctx context.Context, api *API, name string) error {
	source := filepath.Join(s.controller.router, name)
	for _, p := range s.processes() {
		if p != s.controller || s.Version == V22 {
			if err := copyFile(source, p.path("images/QEMU/"+name)); err != nil {
				return err
			}
			continue
		}
		image, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		if err := api.Do(ctx, http.MethodPost, "/images/upload/QEMU/"+name, image, nil); err != nil {
			return err
		}
	}
	return nil
}

// awaitComputes waits until the controller can place nodes everywhere.
func (s *Server) awaitComputes(ctx context.Context, api *API) error {
	return s.controller.await(ctx, "connect to its computes", func(ctx context.Context) error {
		var statistics json.RawMessage
		if err := api.Do(ctx, http.MethodGet, "/statistics", nil, &statistics); err != nil {
			return err
		}
		// The shape differs by version, but each lists the computes that answered.
		if bytes.Count(statistics, []byte(`"compute_id"`)) < len(s.processes()) {
			return errors.New("a compute is not connected")
		}
		return nil
	})
}
