package changes_test

import (
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/harness"
)

func TestCommands(t *testing.T) {
	t.Parallel()
	harness.Script(t, "testdata", server(t).Env())
}
