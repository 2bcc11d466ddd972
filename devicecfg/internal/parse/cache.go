package parse

import (
	"os"
	"sync"

	"github.com/gns3kit/gns3kit/templates/textfile"
)

// fileCache keeps what load made of a file until the file changes. Compiling a template takes far longer than using it.
type fileCache[T any] struct {
	load  func(text string) (T, error)
	mutex sync.Mutex
	files map[string]cachedFile[T]
}

type cachedFile[T any] struct {
	info  os.FileInfo
	value T
}

func (c *fileCache[T]) get(path string) (value T, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return value, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if cached, found := c.files[path]; found && cached.info.ModTime().Equal(info.ModTime()) && cached.info.Size() == info.Size() {
		return cached.value, nil
	}
	text, err := textfile.Read(path, MaxFileBytes)
	if err != nil {
		return value, err
	}
	if value, err = c.load(text); err != nil {
		return value, err
	}
	if c.files == nil {
		c.files = map[string]cachedFile[T]{}
	}
	c.files[path] = cachedFile[T]{info, value}
	return value, nil
}
