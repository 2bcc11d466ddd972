package tools

import (
	"fmt"
	"slices"

	"github.com/gns3kit/gns3kit/tools/internal/paging"
)

// maxResultBytes bounds the text of an MCP result. A larger one is cut, and job_wait gives the rest.
const maxResultBytes = 40_000

// Result is what a tool returned.
type Result struct {
	// JSON is the result, or {"error": ...} if Err is set.
	JSON string
	// PNG is a picture that goes with it.
	PNG []byte
	// Failed is set if the call or any of its items failed.
	Failed bool
	// Err is why the call as a whole failed.
	Err error
}

// failer is an output that can hold failures. If it has any, the result is marked as an error and keeps its body.
type failer interface{ Failed() bool }

// batch is an output with one item per input, in input order.
type batch[Item failer] []Item

func (b batch[Item]) Failed() bool {
	return slices.ContainsFunc(b, func(item Item) bool { return item.Failed() })
}

// picture is an output that may come with an image, which its JSON leaves out.
type picture interface{ png() []byte }

func resultOf(output any) Result {
	if ready, ok := output.(Result); ok {
		return ready
	}
	text, err := paging.Encode(output)
	if err != nil {
		return errorResult(fmt.Errorf("the call ran, but its result cannot be encoded: %w", err))
	}
	result := Result{JSON: text}
	if items, ok := output.(failer); ok {
		result.Failed = items.Failed()
	}
	if image, ok := output.(picture); ok {
		result.PNG = image.png()
	}
	return result
}

func errorResult(err error) Result {
	result := resultOf(map[string]string{"error": err.Error()})
	result.Failed, result.Err = true, err
	return result
}
