package serving_test

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

const (
	initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
	listing    = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"template_list"}}`
)

func basic(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

func TestWhoMayCall(t *testing.T) {
	t.Parallel()
	server := harness.Server(t, sandbox.Options{})
	// The serving process has a good login twice over, and must lend it to nobody.
	withLogin := "GNS3_URL=" + strings.Replace(server.URL, "//", "//"+server.User+":"+server.Password+"@", 1)
	address := harness.ServeHTTP(t, append(server.Env(), withLogin), "--allowed-hosts", "Lab.example", "--allowed-origins", "https://app.example/")
	if !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Errorf("a port alone listens at %s", address)
	}
	token := "Bearer " + admin(t, server).Token()
	for name, c := range map[string]struct {
		headers []string
		want    int
	}{
		"a token":          {[]string{"Authorization", token}, 200},
		"a password":       {[]string{"Authorization", basic(server.User, server.Password)}, 200},
		"nothing":          {nil, 401},
		"a wrong token":    {[]string{"Authorization", token + "x"}, 401},
		"a wrong password": {[]string{"Authorization", basic(server.User, "wrong-password")}, 401},
		"an empty login":   {[]string{"Authorization", basic("", "")}, 401},
		"an allowed host":  {[]string{"Authorization", token, "Host", "lab.example:8443"}, 200},
		"another host":     {[]string{"Authorization", token, "Host", "rebound.example"}, 403},
		"an allowed page":  {[]string{"Authorization", token, "Origin", "https://app.example"}, 200},
		"another page":     {[]string{"Authorization", token, "Origin", "https://other.example"}, 403},
	} {
		if got, _, _ := send(t, http.MethodPost, address+"/mcp", initialize, c.headers...); got != c.want {
			t.Errorf("/mcp with %s gave %d, want %d", name, got, c.want)
		}
		if got, _, _ := send(t, http.MethodGet, address+ssePath, "", c.headers...); got != c.want {
			t.Errorf("SSE with %s gave %d, want %d", name, got, c.want)
		}
	}

	if got, header, _ := send(t, http.MethodOptions, address+"/mcp", "", "Origin", "https://app.example"); got != 200 || header.Get("Access-Control-Allow-Origin") != "https://app.example" {
		t.Errorf("a preflight gave %d, %v", got, header)
	}
	if got, _, _ := send(t, http.MethodPost, address+"/mcp", strings.Repeat(" ", 16<<20)+initialize, "Authorization", token); got != http.StatusRequestEntityTooLarge {
		t.Errorf("a request over the limit gave %d", got)
	}
	_, _, body := send(t, http.MethodGet, address+"/v3/mcp/", "")
	if about := must(io.ReadAll(body)); gjson.GetBytes(about, "transports.sse").Str != ssePath {
		t.Errorf("/v3/mcp/ gave %s", about)
	}
}

func nextData(t *testing.T, stream *bufio.Reader) string {
	t.Helper()
	for {
		line, err := stream.ReadString('\n')
		if err != nil {
			t.Fatal(err)
		}
		if data, ok := strings.CutPrefix(line, "data: "); ok {
			return strings.TrimSpace(data)
		}
	}
}

func TestAConnectionBelongsToItsUser(t *testing.T) {
	t.Parallel()
	server := harness.Server(t, sandbox.Options{})
	address, token := harness.ServeHTTP(t, server.Env()), admin(t, server).Token()
	owner, other := "Bearer "+token, "Bearer "+newUser(t, server)

	_, header, _ := send(t, http.MethodPost, address+"/mcp", initialize, "Authorization", owner)
	for who, want := range map[string]int{owner: 200, other: 403} {
		if got, _, _ := send(t, http.MethodPost, address+"/mcp", listing, "Authorization", who, "Mcp-Session-Id", header.Get("Mcp-Session-Id")); got != want {
			t.Errorf("a post to a Streamable HTTP session gave %d, want %d", got, want)
		}
	}

	_, _, stream := send(t, http.MethodGet, address+ssePath, "", "Authorization", owner)
	messages := address + nextData(t, stream)
	for who, want := range map[string]int{owner: 202, other: 403, "": 401} {
		if got, _, _ := send(t, http.MethodPost, messages, initialize, "Authorization", who); got != want {
			t.Errorf("a post to an SSE session gave %d, want %d", got, want)
		}
	}

	// GNS3's own service lets a client that cannot send headers put its token in the address.
	_, _, stream = send(t, http.MethodGet, address+ssePath+"?token="+token, "")
	messages = address + nextData(t, stream)
	send(t, http.MethodPost, messages, initialize)
	nextData(t, stream)
	send(t, http.MethodPost, messages, listing)
	if reply := nextData(t, stream); !strings.Contains(reply, "VPCS") {
		t.Errorf("with the token in the address: %s", reply)
	}
}

func TestACallerActsAsThemselvesAndSeesOnlyTheirOwn(t *testing.T) {
	t.Parallel()
	server := harness.Server(t, sandbox.Options{})
	address := harness.ServeHTTP(t, server.Env())
	owner, other := harness.HTTP(t, address, admin(t, server).Token()), harness.HTTP(t, address, newUser(t, server))
	startPC(t, owner, "own")

	if result := other.Call(t, "project_create", harness.Args{"name": "forbidden"}); !result.IsError || !strings.Contains(result.Text, "403") {
		t.Errorf("a user with no privileges got %s", result.Text)
	}
	session := harness.Args{"session_id": gjson.Get(owner.Call(t, "open_session", harness.Args{"command": "console own/pc1"}).Text, "session_id").Str}
	if result := other.Call(t, "session_status", session); !result.IsError || !strings.Contains(result.Text, "unknown session") {
		t.Errorf("another user's session gave %s", result.Text)
	}
	if result := harness.HTTP(t, address, admin(t, server).Token()).Call(t, "session_status", session); result.IsError {
		t.Errorf("its owner, on a new connection and token, got %s", result.Text)
	}

	download := gjson.Get(owner.Call(t, "symbol_get", harness.Args{"symbol_id": ":/symbols/classic/router.svg"}).Text, "download_url").Str
	if !strings.HasPrefix(download, address+"/") {
		t.Fatalf("the download is at %q", download)
	}
	if status, _, body := send(t, http.MethodGet, download, ""); status != 200 || !strings.Contains(string(must(io.ReadAll(body))), "<svg") {
		t.Errorf("the download gave %d", status)
	}
}

func TestTheAuditLogNamesTheUser(t *testing.T) {
	t.Parallel()
	server, state := harness.Server(t, sandbox.Options{}), t.TempDir()
	client := harness.HTTP(t, harness.ServeHTTP(t, append(server.Env(), "XDG_STATE_HOME="+state)), admin(t, server).Token())
	startPC(t, client, "audited")
	client.Call(t, "vpcs_config_set", harness.Args{"project_id": "audited", "device_name": "pc1", "commands": []string{"show ip"}})
	client.Call(t, "open_session", harness.Args{"command": "console audited/pc1"})

	log := string(must(os.ReadFile(filepath.Join(state, "gns3kit", "audit.jsonl"))))
	if !strings.Contains(log, "device_push") || !strings.Contains(log, "open_session") {
		t.Errorf("the log lacks the push or the session:\n%s", log)
	}
	for record := range strings.Lines(log) {
		if gjson.Get(record, "user").Str != server.User {
			t.Errorf("%s is not named in %s", server.User, record)
		}
	}
}

func TestTheServingMachineIsOffLimitsUnlessAllowed(t *testing.T) {
	t.Parallel()
	server := harness.Server(t, sandbox.Options{})
	token := admin(t, server).Token()
	closed, open := harness.HTTP(t, harness.ServeHTTP(t, server.Env()), token), harness.HTTP(t, harness.ServeHTTP(t, server.Env(), "--allow-host-terminals"), token)
	// Nothing can listen on port 0.
	device := []harness.Args{{"device_name": "d", "connect": "telnet 127.0.0.1 0", "platform": "frr"}}
	for tool, args := range map[string]harness.Args{
		"open_session":         {"command": "serial /nonexistent"},
		"serial_ports":         {},
		"project_export":       {"project_id": "none", "path": "/nonexistent/lab.gns3project"},
		"project_import":       {"path": "/nonexistent"},
		"image_upload":         {"path": "/nonexistent"},
		"appliance_install":    {"path": "/nonexistent"},
		"device_show_run":      {"device_configs": device, "commands": []string{"show version"}},
		"device_config_send":   {"device_configs": device, "config_commands": []string{"hostname d"}},
		"device_config_backup": {"device_configs": device},
	} {
		if result := closed.Call(t, tool, args); !result.IsError || !strings.Contains(result.Text, "--allow-host-terminals") {
			t.Errorf("%s gave %s", tool, result.Text)
		}
		if result := open.Call(t, tool, args); strings.Contains(result.Text, "--allow-host-terminals") {
			t.Errorf("when allowed, %s gave %s", tool, result.Text)
		}
	}
}

func TestAnAPIKeyOn31AndAPasswordOn22(t *testing.T) {
	t.Parallel()
	newest := harness.OwnServer(t, sandbox.Options{Version: sandbox.V31})
	var created struct {
		Key string `json:"api_key"`
	}
	if err := admin(t, newest).Do(t.Context(), http.MethodPost, "/access/api-keys", sandbox.Object{"name": "mcp"}, &created); err != nil {
		t.Fatal(err)
	}
	if result := harness.HTTP(t, harness.ServeHTTP(t, newest.Env()), created.Key).Call(t, "template_list", nil); !strings.Contains(result.Text, "VPCS") {
		t.Errorf("with an API key: %s", result.Text)
	}
	newest.Stop()

	oldest := harness.OwnServer(t, sandbox.Options{Version: sandbox.V22})
	address := harness.ServeHTTP(t, oldest.Env())
	for who, want := range map[string]int{basic(oldest.User, oldest.Password): 200, basic(oldest.User, "wrong"): 401, "Bearer any": 401} {
		if got, _, _ := send(t, http.MethodPost, address+"/mcp", initialize, "Authorization", who); got != want {
			t.Errorf("on 2.2, %s gave %d, want %d", who, got, want)
		}
	}
}

func TestAServerThatAcceptsAnyPasswordVouchesForNobody(t *testing.T) {
	t.Parallel()
	mux := http.NewServeMux()
	mux.HandleFunc("/v2/", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"version":"2.2.61"}`) })
	lax := httptest.NewServer(mux)
	defer lax.Close()
	status, _, body := send(t, http.MethodPost, harness.ServeHTTP(t, []string{"GNS3_URL=" + lax.URL})+"/mcp", initialize, "Authorization", basic("anyone", "anything"))
	if reason := string(must(io.ReadAll(body))); status != 401 || !strings.Contains(reason, "has no login") {
		t.Errorf("got %d: %s", status, reason)
	}
}

func TestTLS(t *testing.T) {
	t.Parallel()
	server := harness.Server(t, sandbox.Options{})
	lender := httptest.NewTLSServer(nil) // only for its certificate
	defer lender.Close()
	pair := filepath.Join(t.TempDir(), "pair.pem")
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey))})
	if err := os.WriteFile(pair, append(certificate, key...), 0o600); err != nil {
		t.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AddCert(lender.Certificate())

	address := harness.ServeHTTP(t, server.Env(), "--tls-cert", pair, "--tls-key", pair)
	client := harness.Connect(t, &mcp.SSEClientTransport{
		Endpoint:   address + ssePath + "?token=" + admin(t, server).Token(),
		HTTPClient: &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}},
	})
	if result := client.Call(t, "server_version", nil); !strings.HasPrefix(address, "https://") || !strings.Contains(result.Text, string(server.Version)) {
		t.Errorf("at %s: %s", address, result.Text)
	}
}
