package gns3client

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"
	"unicode"
)

// defaultURL is where a GNS3 server on this machine listens.
const defaultURL = "http://127.0.0.1:3080"

// Config says which server to use and how to log in. With no credentials at all, GNS3's factory
// login is tried, but only on loopback.
type Config struct {
	URL      string // GNS3_URL; http://127.0.0.1:3080 when empty
	User     string // GNS3_USER
	Password string // GNS3_PASSWORD
	Token    string // GNS3_TOKEN: a JWT or an API key, used before User and Password

	CAFile     string // GNS3_CA_FILE: PEM certificates to trust in place of the system's
	CertSHA256 string // GNS3_CERT_SHA256: trust the one certificate with this fingerprint
	Insecure   bool   // GNS3_INSECURE: do not verify the certificate

	ConsoleHost string // GNS3_CONSOLE_HOST: dial telnet consoles here, whatever the server says

	// LoginDir is a folder in which to keep the token, so that a later process need not log in. Empty keeps none.
	LoginDir string
}

// ConfigFromEnv reads the GNS3_* variables named in Config.
func ConfigFromEnv() Config {
	insecure, _ := strconv.ParseBool(os.Getenv("GNS3_INSECURE")) // anything else keeps verification on
	return Config{
		URL:         os.Getenv("GNS3_URL"),
		User:        os.Getenv("GNS3_USER"),
		Password:    os.Getenv("GNS3_PASSWORD"),
		Token:       os.Getenv("GNS3_TOKEN"),
		CAFile:      os.Getenv("GNS3_CA_FILE"),
		CertSHA256:  os.Getenv("GNS3_CERT_SHA256"),
		Insecure:    insecure,
		ConsoleHost: os.Getenv("GNS3_CONSOLE_HOST"),
	}
}

// takeURL parses the address and moves any login out of it. Its errors never quote the address,
// which may hold a password.
func (c *Config) takeURL() (*url.URL, error) {
	c.Token = strings.TrimSpace(c.Token)
	if strings.ContainsFunc(c.Token, unicode.IsControl) {
		return nil, errors.New("GNS3_TOKEN holds a line break or another control character; set it to the token alone")
	}
	address := cmp.Or(strings.TrimSpace(c.URL), defaultURL)
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	base, err := url.Parse(address)
	if err != nil || base.Hostname() == "" || (base.Scheme != "http" && base.Scheme != "https") ||
		strings.Contains(base.Path+base.RawQuery+base.Fragment, "@") {
		return nil, errors.New("GNS3_URL is not an http or https address; it should look like " + defaultURL)
	}
	if base.User != nil && c.User == "" {
		c.User = base.User.Username()
		password, _ := base.User.Password()
		c.Password = cmp.Or(c.Password, password)
	}
	path := strings.TrimRight(base.Path, "/")
	for _, suffix := range []string{"/v2", "/v3"} {
		path = strings.TrimSuffix(path, suffix)
	}
	return &url.URL{Scheme: base.Scheme, Host: base.Host, Path: path}, nil
}

func (c *Config) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12, InsecureSkipVerify: c.Insecure}
	if c.CAFile != "" {
		pem, err := os.ReadFile(c.CAFile)
		if err != nil {
			return nil, fmt.Errorf("reading GNS3_CA_FILE: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("GNS3_CA_FILE %s holds no PEM certificate", c.CAFile)
		}
	}
	if c.CertSHA256 != "" {
		pin, err := hex.DecodeString(strings.ReplaceAll(strings.TrimSpace(c.CertSHA256), ":", ""))
		if err != nil || len(pin) != sha256.Size {
			return nil, errors.New("GNS3_CERT_SHA256 must be 64 hexadecimal digits, with or without colons")
		}
		config.InsecureSkipVerify = true // the pin takes the place of the chain and the host name
		config.VerifyConnection = func(state tls.ConnectionState) error {
			if sum := sha256.Sum256(state.PeerCertificates[0].Raw); !bytes.Equal(sum[:], pin) {
				return fmt.Errorf("%w: the server's is %x", errWrongFingerprint, sum)
			}
			return nil
		}
	}
	return config, nil
}

var errWrongFingerprint = errors.New("the certificate does not have the fingerprint in GNS3_CERT_SHA256")

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || (err == nil && address.IsLoopback())
}
