package gns3client

import (
	"cmp"
	"context"
	"crypto/md5"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
)

// UploadOptions tunes Upload.
type UploadOptions struct {
	Name     string // on the server; empty is the file's own
	Checksum string // the MD5 or SHA-256 that the file must have, as its vendor publishes it
}

// Upload streams a file of this machine to the server, and checks the server's checksum against the file's.
// If the server has the same file under that name, nothing is sent; another file of that name is never replaced.
func (s *ImageService) Upload(ctx context.Context, path string, options UploadOptions) (image Image, sent bool, err error) {
	name := cmp.Or(options.Name, filepath.Base(path))
	escaped, err := filePath(name)
	if err := cmp.Or(checkFileName("image", name), err); err != nil {
		return image, false, err
	}
	file, err := openLocal(path)
	if err != nil {
		return image, false, err
	}
	defer file.Close()
	images, err := s.List(ctx)
	if err != nil {
		return image, false, err
	}
	checksum, err := file.verify(ctx, options.Checksum)
	if err != nil {
		return image, false, err
	}
	if i := slices.IndexFunc(images, func(i Image) bool { return i.Filename == name }); i >= 0 {
		if images[i].Checksum != checksum {
			return image, false, failf(ErrExists, "the server has another image named %s, which nodes may boot from; give this one another name", name)
		}
		return images[i], false, nil
	}
	if image, err = s.send(ctx, file, name, escaped); err == nil && image.Checksum != checksum {
		err = fmt.Errorf("the server's copy of %s is damaged: its MD5 is %s, not %s; delete it and upload again", name, image.Checksum, checksum)
	}
	return image, true, err
}

func (s *ImageService) send(ctx context.Context, file localFile, name, escapedName string) (Image, error) {
	if hasStore, _ := s.c.has(ctx, imageStore); hasStore {
		return call[Image](ctx, s.c, request{method: http.MethodPost, path: "/images/upload" + escapedName, body: file})
	}
	if err := s.c.act(ctx, route("computes", LocalCompute, file.emulator(), "images")+escapedName, file); err != nil {
		return Image{}, err
	}
	return s.Get(ctx, name)
}

// emulator tells an image's type as GNS3 3 does: IOS is a big-endian program, and IOU a little-endian one.
func (f localFile) emulator() string {
	header := make([]byte, 6)
	if _, err := f.ReadAt(header, 0); err != nil || string(header[:4]) != "\x7fELF" {
		return "qemu"
	}
	if header[5] == 2 {
		return "dynamips"
	}
	return "iou"
}

// verify returns the file's MD5, by which GNS3 knows images, after checking any checksum that is expected.
func (f localFile) verify(ctx context.Context, expected string) (string, error) {
	expected = strings.ToLower(strings.TrimSpace(expected))
	sum := md5.New()
	sinks, checked := []io.Writer{sum, newByteProgress(WithProgress(ctx, func(int, int) {}), 0)}, sum
	switch len(expected) {
	case 0, hex.EncodedLen(md5.Size):
	case hex.EncodedLen(sha256.Size):
		checked = sha256.New()
		sinks = append(sinks, checked)
	default:
		return "", fmt.Errorf("checksum %q is neither an MD5 (32 hexadecimal digits) nor a SHA-256 (64)", shorten(expected))
	}
	if _, err := io.Copy(io.MultiWriter(sinks...), f.reader()); err != nil {
		return "", err
	}
	if got := hex.EncodeToString(checked.Sum(nil)); expected != "" && got != expected {
		return "", fmt.Errorf("%s has the checksum %s, not %s; nothing was uploaded", f.Name(), got, expected)
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}
