package tools

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/packets"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

type captureStartInput struct {
	linkRefs
	DataLinkType string `json:"data_link_type,omitempty" help:"For a serial link, such as DLT_PPP_SERIAL"`
	FileName     string `json:"capture_file_name,omitempty"`
	Wireshark    bool   `json:"wireshark,omitempty"`
}

func captureStart(ctx context.Context, c *call, in captureStartInput) (any, error) {
	options := gns3client.CaptureOptions{DataLinkType: in.DataLinkType, FileName: in.FileName, Wireshark: in.Wireshark}
	return linkAction{
		run: func(ctx context.Context, project string, links ...string) (gns3client.Results[gns3client.Link], error) {
			return c.gns3.Captures.Start(ctx, project, options, links...)
		},
		done:  "capturing",
		shows: []string{"link_id", "capturing", "capture_file_name", "capture_file_path", "capture_compute_id"},
	}.on(ctx, in.linkRefs)
}

func captureStop(ctx context.Context, c *call, in linkRefs) (any, error) {
	return linkAction{run: c.gns3.Captures.Stop, done: "capture stopped"}.on(ctx, in)
}

const (
	defaultPackets = 100
	maxPackets     = 10_000
)

type captureReadInput struct {
	linkRef
	Filter string `json:"filter,omitempty" help:"Like tcpdump's: icmp and host 10.0.0.1, not arp, tcp port 179, ospf"`
	window
}

type captureReadOutput struct {
	LinkID     string           `json:"link_id"`
	Capturing  bool             `json:"capturing"`
	Matched    int              `json:"matched"`
	NextOffset int              `json:"next_offset,omitempty"`
	Count      int              `json:"count"`
	Packets    []packets.Packet `json:"packets"`
}

func captureRead(ctx context.Context, c *call, in captureReadInput) (out captureReadOutput, err error) {
	filter, err := packets.ParseFilter(in.Filter)
	if err != nil {
		return out, fmt.Errorf("%w: %w", arguments.ErrInvalid, err)
	}
	page, err := in.withDefault(defaultPackets)
	if err != nil {
		return out, err
	}
	page.Limit = min(page.Limit, maxPackets) // next_offset leads to the rest
	link, err := c.gns3.Links.Get(ctx, in.Project, in.Link)
	if err != nil {
		return out, err
	}
	pcap, err := c.gns3.Captures.Open(ctx, link)
	if err != nil {
		return out, err
	}
	defer pcap.Close()
	out = captureReadOutput{LinkID: link.ID, Capturing: link.Capturing, Packets: []packets.Packet{}}
	for packet, err := range packets.Read(pcap, filter) {
		if err != nil {
			return out, err
		}
		if page.holds(out.Matched) {
			out.Packets = append(out.Packets, packet)
		}
		out.Matched++
	}
	if out.Count = len(out.Packets); page.Offset+out.Count < out.Matched {
		out.NextOffset = page.Offset + out.Count
	}
	return out, nil
}

type captureAddress struct {
	linkOutcome
	download
}

type captureAddresses struct {
	Downloads batch[captureAddress] `json:"downloads"`
	Count     int                   `json:"count"`
	Note      string                `json:"note"`
}

func (a captureAddresses) Failed() bool { return a.Downloads.Failed() }

func captureDownload(ctx context.Context, c *call, in linkRefs) (any, error) {
	refs, single, err := selection("link_id", in.Link, in.Links)
	if err != nil {
		return nil, err
	}
	results, err := c.gns3.Links.Find(ctx, in.Project, refs...)
	if err != nil {
		return nil, err
	}
	items := itemsOf(results, func(i int, _ gns3client.Result[gns3client.Link]) (item captureAddress) {
		if results[i].Err == nil {
			item.download, results[i].Err = publishCapture(ctx, c, results[i].Value)
		}
		item.linkOutcome = linkOutcomeOf(refs[i], results[i], "")
		return item
	})
	if single {
		items[0].Note = downloadNote()
		return items[0], results[0].Err
	}
	return captureAddresses{items, len(items), downloadNote()}, nil
}

func publishCapture(ctx context.Context, c *call, link gns3client.Link) (download, error) {
	if !link.Capturing { // say now if there is nothing to fetch
		pcap, err := c.gns3.Captures.Open(ctx, link)
		if err != nil {
			return download{}, err
		}
		pcap.Close()
	}
	return c.publishDownload(link.CaptureFileName, func(w http.ResponseWriter, r *http.Request) {
		current, err := c.gns3.Links.Get(r.Context(), link.ProjectID, link.ID)
		var pcap io.ReadCloser
		if err == nil {
			pcap, err = c.gns3.Captures.Open(r.Context(), current)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		defer pcap.Close()
		w.Header().Set("Content-Type", "application/vnd.tcpdump.pcap")
		if _, err := io.Copy(w, pcap); err != nil {
			panic(http.ErrAbortHandler) // so that half a file does not pass for a whole one
		}
	})
}
