package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/tools"
	"github.com/gns3kit/gns3kit/tools/serve"
)

func newServeCommand() *cobra.Command {
	options := tools.Options{Version: buildVersion()}
	var web serve.HTTPOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the tools to MCP clients, on stdio unless --http is given",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if web.Address == "" {
				return serveStdio(cmd, options)
			}
			service, err := tools.New(options)
			if err != nil {
				return err
			}
			web.GNS3 = gns3client.ConfigFromEnv()
			return serve.HTTP(cmd.Context(), service, web, func(url string) {
				cmd.PrintErrf("serving MCP at %s/mcp\n", url)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Toolsets, "toolsets", nil, "groups of tools to offer: "+strings.Join(tools.Toolsets(), ", "))
	flags.BoolVar(&options.ReadOnly, "read-only", false, "offer only tools that change nothing and type on no console")
	addPermissionFlags(cmd, &options)
	flags.StringVar(&web.Address, "http", "", "serve Streamable HTTP and SSE at `ADDR`: PORT for loopback, or HOST:PORT")
	flags.StringVar(&web.CertFile, "tls-cert", "", "certificate `FILE` (PEM) for --http")
	flags.StringVar(&web.KeyFile, "tls-key", "", "key `FILE` (PEM) for --http")
	flags.StringSliceVar(&web.AllowedHosts, "allowed-hosts", nil, "names that HTTP clients may use for this server")
	flags.StringSliceVar(&web.AllowedOrigins, "allowed-origins", nil, "web pages that may call over HTTP, such as https://app.example")
	flags.BoolVar(&options.AllowHostTerminals, "allow-host-terminals", false, "let HTTP callers use this machine's ssh, telnet, serial ports and secrets")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

func serveStdio(cmd *cobra.Command, options tools.Options) error {
	for _, name := range []string{"tls-cert", "allowed-hosts", "allowed-origins"} {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s needs --http", name)
		}
	}
	options.AllowHostTerminals = true
	service, err := tools.New(options)
	if err != nil {
		return err
	}
	client, err := newClient()
	if err != nil {
		return err
	}
	return serve.Stdio(cmd.Context(), service, client)
}

func addPermissionFlags(cmd *cobra.Command, options *tools.Options) {
	addSSHFlag(cmd, &options.SSHClient)
	cmd.Flags().BoolVar(&options.AllowLocalExec, "allow-local-exec", false, "let ssh arguments run local programs, write local files and open forwards")
	cmd.Flags().StringArrayVar(&options.SecretEnv, "secret-env", nil, "also let variables that match `GLOB` be sent as secrets")
}
