package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/packets"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// shownPackets is how many of the matching packets a failure lists.
const shownPackets = 10

// capture is the recording of one link. It runs from before the first step, so that it holds what earlier steps sent.
type capture struct {
	link gns3client.Link
	// carried counts, for each filter that a step uses, the packets that are not in the present file; it is
	// negative for those that someone else's capture held before the tests began.
	carried map[string]int
	// paused is set while there is no file.
	paused    bool
	whyPaused error
	// err is why the counts cannot be trusted.
	err error
}

func (r *runner) startCaptures(ctx context.Context, steps []labfile.Step) {
	for _, step := range steps {
		if step.Capture == nil {
			continue
		}
		link := r.links[step.Capture.Between]
		if r.captures[link.ID] == nil {
			r.captures[link.ID] = &capture{link: link, carried: map[string]int{}, paused: !link.Capturing}
		}
		recording := r.captures[link.ID]
		recording.carried[step.Capture.Filter] = 0
		if link.Capturing {
			earlier, _, err := r.count(ctx, link.ID, step.Capture.Filter, 0)
			recording.carried[step.Capture.Filter], recording.err = -earlier, err
		}
	}
	r.resumeCaptures(ctx)
}

// pauseCaptures counts and stops the captures on links that a change is about to touch.
// GNS3 ends a capture with the node that records it, and may rebuild a link in order to change it.
func (r *runner) pauseCaptures(ctx context.Context, touched func(gns3client.Link) bool) {
	for id, recording := range r.captures {
		if recording.paused || !touched(recording.link) {
			continue
		}
		for filter := range recording.carried {
			count, _, err := r.count(ctx, id, filter, 0)
			recording.carried[filter], recording.err = recording.carried[filter]+count, cmp.Or(recording.err, err)
		}
		_, err := gns3client.All(r.Client.Captures.Stop(ctx, r.Graph.ProjectID, id))
		recording.paused, recording.err = err == nil, cmp.Or(recording.err, err)
	}
}

// resumeCaptures leaves a capture paused if it cannot start, as when both ends of its link are stopped.
func (r *runner) resumeCaptures(ctx context.Context) {
	ctx, cancel := uninterrupted(ctx)
	defer cancel()
	for id, recording := range r.captures {
		if recording.paused {
			_, err := gns3client.All(r.Client.Captures.Start(ctx, r.Graph.ProjectID, gns3client.CaptureOptions{}, id))
			recording.paused, recording.whyPaused = err != nil, err
		}
	}
}

func (r *runner) stopCaptures(ctx context.Context) error {
	var ours []string
	for id, recording := range r.captures {
		if !recording.link.Capturing {
			ours = append(ours, id)
		}
	}
	if len(ours) == 0 {
		return nil
	}
	_, err := gns3client.All(r.Client.Captures.Stop(ctx, r.Graph.ProjectID, ours...))
	return err
}

func (r *runner) capture(ctx context.Context, check labfile.Capture) outcome {
	recording := r.captures[r.links[check.Between].ID]
	err := cmp.Or(recording.err, recording.whyPaused)
	skip, carried := 0, recording.carried[check.Filter]
	if err == nil && check.For > 0 {
		carried = 0
		skip, _, err = r.count(ctx, recording.link.ID, check.Filter, 0)
		select {
		case <-time.After(check.For):
		case <-ctx.Done(): // the next read reports it
		}
	}
	if err != nil {
		return outcome{err: err}
	}
	count, shown, err := r.count(ctx, recording.link.ID, check.Filter, skip)
	if err != nil {
		return outcome{err: err}
	}
	if count += carried; count < check.AtLeast || check.AtMost != nil && count > *check.AtMost {
		return outcome{output: shown, err: errors.New(packetCount(count))}
	}
	return outcome{detail: packetCount(count)}
}

// count counts a capture's matching packets after the first few, and lists some. A capture that has
// ended is an error, since it would pass for a link on which nothing was sent.
func (r *runner) count(ctx context.Context, linkID, filterText string, skip int) (count int, shown string, err error) {
	link, err := r.Client.Links.Get(ctx, r.Graph.ProjectID, linkID)
	if err != nil {
		return 0, "", err
	}
	if !link.Capturing {
		return 0, "", fmt.Errorf("something else has stopped the capture on link %s", link)
	}
	pcap, err := r.Client.Captures.Open(ctx, link)
	if err != nil {
		return 0, "", err
	}
	defer pcap.Close()
	filter, _ := packets.ParseFilter(filterText) // prepare has checked it
	count = -skip
	for packet, err := range packets.Read(pcap, filter) {
		if err != nil {
			return 0, "", err
		}
		if count++; count > 0 && count <= shownPackets {
			shown += fmt.Sprintf("%s > %s %s %s\n", packet.Source, packet.Destination, packet.Protocol, packet.Info)
		}
	}
	return count, shown, nil
}

func packetCount(count int) string {
	if count == 1 {
		return "1 packet"
	}
	return fmt.Sprintf("%d packets", count)
}

func captureExpectation(check labfile.Capture) string {
	text := "at least " + packetCount(check.AtLeast)
	if check.AtMost != nil {
		text = fmt.Sprintf("%d to %s", check.AtLeast, packetCount(*check.AtMost))
		if check.AtLeast == *check.AtMost {
			text = packetCount(check.AtLeast)
		}
	}
	if check.Filter != "" {
		text += fmt.Sprintf(" that match %q", check.Filter)
	}
	return text + " on link " + check.Between.String()
}
