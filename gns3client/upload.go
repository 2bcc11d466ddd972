package gns3client

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/go-resty/resty/v2"
)

// transferTimeout is for a file of any size; the caller's context is the real limit.
const transferTimeout = 24 * time.Hour

// localFile is a request body that is streamed from disk, from its start on every attempt.
type localFile struct {
	*os.File
	size int64
}

func openLocal(path string) (localFile, error) {
	info, err := os.Stat(path)
	if err != nil {
		return localFile{}, failf(ErrNotFound, "%w", err)
	}
	if !info.Mode().IsRegular() || info.Size() == 0 {
		return localFile{}, fmt.Errorf("%s is empty, or not a regular file", path)
	}
	file, err := os.Open(path)
	return localFile{file, info.Size()}, err
}

func (f localFile) reader() io.Reader { return io.NewSectionReader(f, 0, f.size) }

type localFileKey struct{}

// attachLocalFile gives the body to net/http directly, since resty would keep a copy in memory.
func attachLocalFile(_ *resty.Client, r *http.Request) error {
	if file, ok := r.Context().Value(localFileKey{}).(localFile); ok {
		r.Body = io.NopCloser(io.TeeReader(file.reader(), newByteProgress(r.Context(), file.size)))
		r.ContentLength, r.GetBody = file.size, nil
		r.Header.Set("Content-Type", "application/octet-stream")
	}
	return nil
}

// byteProgress reports what is written to it in whole MiB, and fails once its context has ended.
type byteProgress struct {
	ctx  context.Context
	step func()
	// ahead counts the bytes that the steps so far have covered, and that are yet to come.
	ahead int64
}

// newByteProgress takes a size of zero for an unknown one.
func newByteProgress(ctx context.Context, size int64) *byteProgress {
	return &byteProgress{ctx: ctx, step: startProgress(ctx, int((size+1<<20-1)>>20))}
}

func (p *byteProgress) Write(data []byte) (int, error) {
	for p.ahead -= int64(len(data)); p.ahead < 0; p.ahead += 1 << 20 {
		p.step()
	}
	return len(data), context.Cause(p.ctx)
}
