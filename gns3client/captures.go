package gns3client

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

// CaptureService records the packets on links. Package packets reads what it returns.
type CaptureService struct{ c *Client }

// CaptureOptions tunes a capture.
type CaptureOptions struct {
	DataLinkType string // such as DLT_PPP_SERIAL; empty picks the usual one for the port
	FileName     string // empty names it after the link; in a batch each link's gets a number
	Wireshark    bool   // also start GNS3's web Wireshark
}

// Start begins to capture on links. A link needs one running end.
func (s *CaptureService) Start(ctx context.Context, project string, options CaptureOptions, links ...string) (Results[Link], error) {
	if err := s.check(ctx, options); err != nil {
		return nil, err
	}
	graph, err := s.c.Projects.Graph(ctx, project)
	if err != nil {
		return nil, err
	}
	results, err := findEach(links, graph.Link)
	results.run(ctx, defaultParallel, func(i int) error {
		link, options := results[i].Value, options
		if options.FileName != "" && len(links) > 1 {
			options.FileName = fmt.Sprintf("%s-%d.pcap", strings.TrimSuffix(options.FileName, ".pcap"), i+1)
		}
		if link.Capturing {
			results[i].Note = "it was capturing already, into " + link.CaptureFileName
			return nil
		}
		started, err := s.start(ctx, graph, link, options)
		if err != nil {
			return fmt.Errorf("capturing on link %s: %w", link, err)
		}
		results[i].Value = graph.describe(started)
		return nil
	})
	return results, err
}

func (s *CaptureService) check(ctx context.Context, options CaptureOptions) error {
	if options.Wireshark {
		if err := s.c.need(ctx, webWireshark, "web Wireshark"); err != nil {
			return err
		}
	}
	if options.FileName == "" {
		return nil
	}
	if strings.Contains(options.FileName, `"`) { // the server pastes it between quotes into a uBridge command
		return fmt.Errorf("capture file name %q cannot hold a double quote", shorten(options.FileName))
	}
	_, err := filePath(options.FileName)
	return cmp.Or(checkFileName("capture file", options.FileName), err)
}

func (s *CaptureService) start(ctx context.Context, graph Graph, link Link, options CaptureOptions) (Link, error) {
	dataLinkType, err := graph.dataLinkType(link, options.DataLinkType)
	if err != nil {
		return link, err
	}
	for _, other := range graph.Links {
		if other.ID != link.ID && options.FileName != "" && other.CaptureFileName == options.FileName {
			return link, failf(ErrExists, "%s holds the capture of link %s; choose another file name", options.FileName, other)
		}
	}
	path, err := s.route(ctx, link, "start", "start_capture")
	if err != nil {
		return link, err
	}
	return post[Link](ctx, s.c, path, struct {
		DataLinkType string `json:"data_link_type"`
		FileName     string `json:"capture_file_name,omitempty"`
		Wireshark    bool   `json:"wireshark,omitempty"`
	}{dataLinkType, options.FileName, options.Wireshark})
}

// dataLinkType checks the wanted framing against the link's ports, or picks one.
func (g Graph) dataLinkType(link Link, wanted string) (string, error) {
	var offered []string
	for _, end := range link.Nodes {
		port, _ := g.nodeByID(end.NodeID).PortAt(end.Slot) // in a closed project the server's refusal says more
		// Sorting puts Cisco HDLC, the default of a serial port, first. An end that has fewer framings, such as a
		// Frame Relay switch, decides.
		if framings := slices.Sorted(maps.Values(port.DataLinkTypes)); len(framings) > 0 && (offered == nil || len(framings) < len(offered)) {
			offered = framings
		}
	}
	if wanted != "" && len(offered) > 0 && !slices.Contains(offered, wanted) {
		return "", fmt.Errorf("its ports carry %s, not %s", strings.Join(offered, " or "), shorten(wanted))
	}
	return cmp.Or(wanted, append(offered, "DLT_EN10MB")[0]), nil
}

func (s *CaptureService) route(ctx context.Context, link Link, name, oldName string) (string, error) {
	renamed, err := s.c.has(ctx, captureRoutes)
	if renamed {
		return link.path("capture", name), err
	}
	return link.path(oldName), err
}

// Stop ends the captures on links. A file stays readable until its project closes.
func (s *CaptureService) Stop(ctx context.Context, project string, links ...string) (Results[Link], error) {
	results, err := s.c.Links.Find(ctx, project, links...)
	results.run(ctx, defaultParallel, func(i int) error {
		link := &results[i].Value
		if !link.Capturing {
			results[i].Note = "it was not capturing"
			return nil
		}
		err := s.stop(ctx, *link)
		link.Capturing = err != nil
		return err
	})
	return results, err
}

func (s *CaptureService) stop(ctx context.Context, link Link) error {
	path, err := s.route(ctx, link, "stop", "stop_capture")
	if err != nil {
		return err
	}
	return s.c.act(ctx, path, nil)
}

// Open returns the pcap file of a link that has just been listed, as far as it has been written.
// On a compute other than the local one, GNS3 serves it only while the capture runs.
func (s *CaptureService) Open(ctx context.Context, link Link) (io.ReadCloser, error) {
	if link.CaptureFileName == "" {
		return nil, failf(ErrNotFound, "link %s has no capture; start one first", link)
	}
	file, err := s.c.Projects.fileRoute(ctx, link.ProjectID, "project-files/captures/"+link.CaptureFileName)
	if err != nil {
		return nil, err
	}
	if !link.Capturing {
		pcap, err := s.c.download(ctx, file)
		if hasStatus(err, http.StatusNotFound) {
			return nil, failf(ErrNotFound, "the controller does not have the capture of link %s; one on a remote compute can be read only while it runs", link)
		}
		return pcap, err
	}
	if link.CaptureComputeID == LocalCompute {
		// This fails when the file is large or outgrows its announced length, and then the stream does the job.
		if pcap, err := s.c.readFile(ctx, file); err == nil {
			return io.NopCloser(bytes.NewReader(pcap)), nil
		}
	}
	stream, err := s.Follow(ctx, link)
	if err != nil {
		return nil, err
	}
	return &backlog{stream: stream}, nil
}

// Follow returns a running capture from its first byte, and goes on until it stops or ctx ends.
func (s *CaptureService) Follow(ctx context.Context, link Link) (io.ReadCloser, error) {
	path, err := s.route(ctx, link, "stream", "pcap")
	if err != nil {
		return nil, err
	}
	return s.c.download(ctx, path)
}

// The stream does not mark where the recorded packets end. The server sends them without a pause,
// and from then on looks for new ones every 100 ms.
const (
	firstByteWait = 5 * time.Second
	quietWait     = time.Second
	pollGap       = 80 * time.Millisecond
	livePolls     = 20
)

// backlog ends a capture stream once it has gone quiet, or has only been delivering new packets for a while.
type backlog struct {
	stream io.ReadCloser
	begun  bool
	polls  int
}

func (b *backlog) Read(buffer []byte) (int, error) {
	if b.polls >= livePolls {
		return 0, io.EOF
	}
	wait := quietWait
	if !b.begun {
		wait = firstByteWait
	}
	asked := time.Now()
	timer := time.AfterFunc(wait, func() { b.stream.Close() })
	n, err := b.stream.Read(buffer)
	if !timer.Stop() {
		b.polls = livePolls
		return n, io.EOF
	}
	if time.Since(asked) >= pollGap {
		b.polls++
	}
	b.begun = true
	return n, err
}

func (b *backlog) Close() error { return b.stream.Close() }
