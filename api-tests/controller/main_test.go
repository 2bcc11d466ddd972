// Package controller calls every tool through MCP on each GNS3 release, and checks the effect by plain HTTP.
package controller

import (
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

func TestMain(m *testing.M) { harness.Main(m) }

var versions = []sandbox.Version{sandbox.V22, sandbox.V30, sandbox.V31}

// scenario is a story that proves some tools.
type scenario struct {
	name  string
	tools string // separated by spaces; each must work in the story, or be refused as support says
	run   func(l *lab)
	alone bool // it reads or changes what all projects share, as a link reset does with UDP ports
}

func scenarios() []scenario {
	var all []scenario
	for _, group := range [][]scenario{projectScenarios, nodeScenarios, linkScenarios, contentScenarios, serverScenarios, consoleScenarios, deviceScenarios,
		hardwareScenarios, fileScenarios, canvasScenarios} {
		all = append(all, group...)
	}
	return all
}

func TestTools(t *testing.T) {
	t.Parallel()
	for _, version := range versions {
		t.Run(string(version), func(t *testing.T) {
			t.Parallel()
			shared := connect(t, harness.Server(t, sandbox.Options{Version: version, SecondCompute: true}))
			for _, story := range scenarios() {
				t.Run(story.name, func(t *testing.T) {
					if !story.alone {
						t.Parallel()
					}
					story.play(t, shared)
				})
			}
		})
	}
}

func (s scenario) play(t *testing.T, c *connection) {
	l := c.newLab(t)
	s.run(l)
	l.requireProved(s.tools)
}

func TestPrivateCA(t *testing.T) {
	t.Parallel()
	server := harness.Server(t, sandbox.Options{TLS: true})
	trusting := connect(t, server)
	for _, story := range scenarios() {
		// Between them they use REST, the console WebSocket and capture files.
		if story.name == "capture" || story.name == "console address" {
			t.Run(story.name, func(t *testing.T) {
				t.Parallel()
				story.play(t, trusting)
			})
		}
	}
	t.Run("streams", func(t *testing.T) { streams(trusting.newLab(t)) })

	doubting := harness.MCP(t, append(server.Env(), "GNS3_CA_FILE="))
	if result := doubting.Call(t, "project_list", nil); !result.IsError || !strings.Contains(result.Text, "GNS3_CA_FILE") {
		t.Errorf("without the CA: %s", result.Text)
	}
}
