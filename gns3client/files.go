package gns3client

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// maxPathBytes is the longest path of a file, image or symbol.
const maxPathBytes = 1024

// filePath escapes a relative path for a route. The server decodes some routes twice and pastes
// others into a second URL, so the characters that would change meaning there are refused.
func filePath(path string) (string, error) {
	segments := strings.Split(strings.TrimPrefix(path, "./"), "/")
	switch {
	case len(path) > maxPathBytes:
		return "", fmt.Errorf("the path has %d bytes, and the limit is %d", len(path), maxPathBytes)
	case slices.Contains(segments, "") || slices.Contains(segments, ".") || slices.Contains(segments, ".."):
		return "", fmt.Errorf(`path %q must be relative, such as "configs/startup.cfg", with no empty, "." or ".." part`, path)
	case strings.ContainsFunc(path, func(r rune) bool { return r < ' ' || strings.ContainsRune(`\%?#`, r) }):
		return "", fmt.Errorf(`GNS3 would misread path %q; leave out \, %%, ?, # and control characters`, path)
	}
	for i, segment := range segments {
		segments[i] = url.PathEscape(segment)
	}
	return "/" + strings.Join(segments, "/"), nil
}

func (c *Client) readFile(ctx context.Context, path string) ([]byte, error) {
	response, err := c.do(ctx, request{method: http.MethodGet, path: path})
	if err != nil {
		return nil, err
	}
	return response.Body(), nil
}

// download opens a reply of any size, which the caller closes.
func (c *Client) download(ctx context.Context, path string) (io.ReadCloser, error) {
	response, err := c.do(ctx, request{method: http.MethodGet, path: path, stream: true})
	if err != nil {
		return nil, err
	}
	return response.RawBody(), nil
}

func (s *ProjectService) fileRoute(ctx context.Context, project, path string) (string, error) {
	escaped, err := filePath(path)
	if err != nil {
		return "", err
	}
	files, err := s.path(ctx, project, "files")
	return files + escaped, err
}

// ReadFile returns a file of the project's folder; found is false if the project has no such file.
func (s *ProjectService) ReadFile(ctx context.Context, project, path string) (content []byte, found bool, err error) {
	file, err := s.fileRoute(ctx, project, path)
	if err != nil {
		return nil, false, err
	}
	content, err = s.c.readFile(ctx, file)
	if !hasStatus(err, http.StatusNotFound) {
		return content, err == nil, err
	}
	if isID(project) { // the 404 may be for the project itself
		_, err = s.Get(ctx, project)
		return nil, false, err
	}
	return nil, false, nil
}

// WriteFile creates or replaces a file in the project's folder.
func (s *ProjectService) WriteFile(ctx context.Context, project, path string, content []byte) error {
	file, err := s.fileRoute(ctx, project, path)
	if err != nil {
		return err
	}
	return s.c.act(ctx, file, content)
}
