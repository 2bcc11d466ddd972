package tickets_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gns3kit/gns3kit/tools/internal/tickets"
)

func text(body string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
}

func TestATicketIsGoodForOneObjectAndTenMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var office tickets.Office
		get := func(path string) string {
			recorder := httptest.NewRecorder()
			office.ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, path, nil))
			return fmt.Sprint(recorder.Code, " ", recorder.Body)
		}
		first, _ := office.Issue("../it's?.pcap", text("first"))
		second, _ := office.Issue("second", text("second"))
		if strings.ContainsAny(first, "'?") || strings.Count(first, "/") != 3 {
			t.Errorf("the name escapes its segment in %s", first)
		}

		time.Sleep(10*time.Minute - time.Second)
		for path, want := range map[string]string{
			first:                                "200 first",
			second:                               "200 second",
			path.Dir(first) + "/second":          "200 first",
			tickets.Prefix + "GUESS/" + "second": "404",
		} {
			if got := get(path); !strings.HasPrefix(got, want) {
				t.Errorf("%s gave %q, want %q", path, got, want)
			}
		}
		time.Sleep(2 * time.Second)
		if got := get(first); !strings.HasPrefix(got, "404") {
			t.Errorf("after ten minutes: %q", got)
		}
	})
}

func ExampleLoopback() {
	var addresses tickets.Loopback
	defer addresses.Close()
	address, _ := addresses.Publish("hello.txt", text("hello"))

	response, err := http.Get(address)
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	fmt.Println(strings.HasPrefix(address, "http://127.0.0.1:"), string(body))
	// Output: true hello
}
