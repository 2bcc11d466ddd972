package paging_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gns3kit/gns3kit/tools/internal/paging"
)

const limit = 4000

var textMarker = regexp.MustCompile(`\[cut: \d+ more bytes; job_wait job_id=J path=(\S*) offset=(\d+)\]$`)

// reader follows every marker, as a client would.
type reader struct {
	t        *testing.T
	document string
}

func (r reader) read(from paging.Cursor) any {
	text, err := paging.Page(r.document, from, limit)
	var page any
	if err != nil || len(text) > limit || json.Unmarshal([]byte(text), &page) != nil {
		r.t.Fatalf("page at %+v: %v, %d bytes: %s", from, err, len(text), text)
	}
	return r.complete(page)
}

func (r reader) follow(marker any) any {
	var parsed struct {
		Next paging.Cursor `json:"job_wait"`
	}
	if err := json.Unmarshal([]byte(encode(r.t, marker)), &parsed); err != nil {
		r.t.Fatal(err)
	}
	return r.read(parsed.Next)
}

func (r reader) complete(page any) any {
	switch page := page.(type) {
	case string:
		if m := textMarker.FindStringSubmatch(page); m != nil {
			offset, _ := strconv.Atoi(m[2])
			return strings.TrimSuffix(page, m[0]) + r.read(paging.Cursor{JobID: "J", Path: m[1], Offset: offset}).(string)
		}
	case []any:
		for i, item := range page {
			if object, _ := item.(map[string]any); len(object) == 1 && object["cut"] != nil {
				return append(page[:i], r.follow(object["cut"]).([]any)...)
			}
			page[i] = r.complete(item)
		}
	case map[string]any:
		marker := page["cut"]
		delete(page, "cut")
		for key, member := range page {
			page[key] = r.complete(member)
		}
		if marker != nil {
			maps.Copy(page, r.follow(marker).(map[string]any))
		}
	}
	return page
}

func encode(t *testing.T, v any) string {
	text, err := paging.Encode(v)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func randomValue(random *rand.Rand, depth int) any {
	size := random.IntN(1 + []int{2, 6, 40}[random.IntN(3)])
	switch kind := random.IntN(4); {
	case depth > 0 && kind <= 1:
		list := make([]any, size)
		for i := range list {
			list[i] = randomValue(random, depth-1)
		}
		return list
	case depth > 0:
		// A first member keeps an object from looking like an array's marker.
		object := map[string]any{"a": true}
		for i := range size {
			object["key"+strconv.Itoa(i)] = randomValue(random, depth-1)
		}
		return object
	case kind == 0:
		return float64(size)
	}
	return strings.Repeat("r1> \"é\x01\n世", size*size/2)
}

func TestPagesAddUpToTheDocument(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	cut := 0
	for range 40 {
		want := randomValue(random, random.IntN(3))
		document := encode(t, want)
		if len(document) > limit {
			cut++
		}
		if diff := cmp.Diff(want, reader{t, document}.read(paging.Cursor{JobID: "J"})); diff != "" {
			t.Fatalf("pages differ from the document:\n%.2000s", diff)
		}
	}
	if cut < 10 {
		t.Errorf("only %d documents needed cutting", cut)
	}
}

func TestFailuresStayInSight(t *testing.T) {
	results := func(n int) string {
		items := make([]map[string]string, n)
		for i := range items {
			items[i] = map[string]string{"output": strings.Repeat("x", 1000)}
		}
		items[n-1]["error"] = "rejected"
		return encode(t, items)
	}
	for n, want := range map[int]string{12: `"error":"rejected"`, 500: `"remaining_failed":1`} {
		if page, err := paging.Page(results(n), paging.Cursor{}, limit); !strings.Contains(page, want) {
			t.Errorf("the first page of %d items lacks %s: %v", n, want, err)
		}
	}
}

func TestBadCursor(t *testing.T) {
	for _, from := range []paging.Cursor{{Path: "/2"}, {Path: "/x"}, {Path: "/0/0"}, {Offset: 3}, {Path: "/0", Offset: -1}} {
		if page, err := paging.Page(`["a","b"]`, from, limit); err == nil {
			t.Errorf("%+v gave %s", from, page)
		}
	}
}

func ExamplePage() {
	document := "[" + strings.Repeat(`"0123456789",`, 99) + `"last"]`
	page, _ := paging.Page(document, paging.Cursor{JobID: "J"}, 290)
	fmt.Println(page)
	// Output: ["0123456789","0123456789",{"cut":{"remaining":98,"job_wait":{"job_id":"J","offset":2}}}]
}
