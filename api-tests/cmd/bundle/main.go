// Bundle packs one built binary as an MCP bundle, and lists the bundles so far in server.json for the MCP registry.
// GoReleaser runs it after each build.
//
//	bundle DIST BINARY GOOS GOARCH VERSION
package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/gofrs/flock"
)

var (
	//go:embed manifest.json.tmpl
	manifestTemplate string
	//go:embed server.json.tmpl
	serverTemplate string
)

func main() {
	if len(os.Args) != 6 {
		log.Fatal("usage: bundle DIST BINARY GOOS GOARCH VERSION")
	}
	dist, binary, system, processor, version := os.Args[1], os.Args[2], os.Args[3], os.Args[4], os.Args[5]
	// Builds end at the same time, and each rewrites server.json.
	lock := flock.New(filepath.Join(dist, ".bundle.lock"))
	err := lock.Lock()
	if err == nil {
		err = pack(filepath.Join(dist, fmt.Sprintf("gns3kit_%s_%s_%s.mcpb", version, system, processor)), binary, system, version)
	}
	if err == nil {
		err = describe(dist, version)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func pack(path, binary, system, version string) error {
	var manifest, archive bytes.Buffer
	name := "server/" + filepath.Base(binary)
	err := template.Must(template.New("").Parse(manifestTemplate)).Execute(&manifest, struct{ Version, Program, Platform string }{
		version, name, strings.Replace(system, "windows", "win32", 1),
	})
	program, readErr := os.ReadFile(binary)
	if err := errors.Join(err, readErr); err != nil {
		return err
	}
	files := zip.NewWriter(&archive)
	if err := errors.Join(add(files, "manifest.json", manifest.Bytes(), 0o644), add(files, name, program, 0o755), files.Close()); err != nil {
		return err
	}
	return os.WriteFile(path, archive.Bytes(), 0o644)
}

func add(files *zip.Writer, name string, content []byte, mode os.FileMode) error {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate}
	header.SetMode(mode)
	file, err := files.CreateHeader(header)
	if err == nil {
		_, err = file.Write(content)
	}
	return err
}

func describe(dist, version string) error {
	type bundle struct{ Name, SHA256 string }
	var bundles []bundle
	paths, err := filepath.Glob(filepath.Join(dist, "*.mcpb"))
	for _, path := range paths {
		content, readErr := os.ReadFile(path)
		err = errors.Join(err, readErr)
		bundles = append(bundles, bundle{filepath.Base(path), fmt.Sprintf("%x", sha256.Sum256(content))})
	}
	var text bytes.Buffer
	err = errors.Join(err, template.Must(template.New("").Parse(serverTemplate)).Execute(&text, struct {
		Version string
		Bundles []bundle
	}{version, bundles}))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dist, "server.json"), text.Bytes(), 0o644)
}
