package gns3client

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// The kinds of failure that callers tell apart, with errors.Is.
var (
	ErrNotFound      = errors.New("not found")
	ErrUnreachable   = errors.New("the GNS3 server is unreachable")
	ErrUnauthorized  = errors.New("the GNS3 server refused the credentials")
	ErrNoLogin       = errors.New("the GNS3 server has no login")
	ErrUnsupported   = errors.New("not supported by this server or node")
	ErrExists        = errors.New("already exists")
	ErrProjectClosed = errors.New("the project is closed")
	ErrNodeStopped   = errors.New("the node is not running")
)

// maxMessageLength keeps a proxy's error page or a long validation report readable.
const maxMessageLength = 600

// APIError is a refusal by the server, in its own words.
type APIError struct {
	Status  int
	Message string
}

func (e *APIError) Error() string {
	if e.Is(ErrProjectClosed) {
		return "the project is closed; open it first"
	}
	return fmt.Sprintf("GNS3 answered %d: %s", e.Status, e.Message)
}

// Is matches ErrNotFound, ErrUnauthorized and ErrProjectClosed.
func (e *APIError) Is(target error) bool {
	switch target {
	case ErrNotFound:
		return e.Status == http.StatusNotFound
	case ErrUnauthorized:
		// The controller also answers 401 when its own login to a compute fails.
		return e.Status == http.StatusUnauthorized && !strings.Contains(e.Message, "for compute")
	case ErrProjectClosed:
		return e.Status == http.StatusForbidden && strings.Contains(e.Message, "not opened")
	}
	return false
}

func newAPIError(status int, body []byte) *APIError {
	var reply struct{ Message, Detail string }
	_ = json.Unmarshal(body, &reply) // an uncaught exception or a proxy answers in plain text
	for _, message := range []string{reply.Message, reply.Detail, string(body)} {
		if message = strings.Join(strings.Fields(message), " "); message != "" {
			return &APIError{status, innermost(message)}
		}
	}
	return &APIError{status, http.StatusText(status)}
}

// innermost drops the address and JSON in which the controller wraps what a compute has refused, and the copy of the
// request that 2.2 puts before the reason.
func innermost(message string) string {
	var relayed struct{ Message string }
	if at := strings.Index(message, "{"); at > 0 && json.Unmarshal([]byte(message[at:]), &relayed) == nil && relayed.Message != "" {
		message = relayed.Message
	}
	if _, reason, found := strings.Cut(message, "}': "); found && strings.HasPrefix(message, "JSON schema error") {
		return reason
	}
	return message
}

func shorten(text string) string {
	if len(text) <= maxMessageLength {
		return text
	}
	return strings.ToValidUTF8(text[:maxMessageLength], "") + "..."
}

// kindError is one of the Err kinds with a message of its own.
type kindError struct {
	error
	kind error
}

func (e kindError) Unwrap() []error { return []error{e.kind, e.error} }

func failf(kind error, format string, args ...any) error {
	return kindError{fmt.Errorf(format, args...), kind}
}

func hasStatus(err error, status int) bool {
	refusal, ok := errors.AsType[*APIError](err)
	return ok && refusal.Status == status
}
