package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/terminal/audit"
)

// version is set by the release build.
var version string

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "gns3kit",
		Short: "Build, configure and test GNS3 labs and network devices",
		Long: `Build, configure and test GNS3 labs and network devices.

Settings: GNS3_URL (default http://127.0.0.1:3080), GNS3_USER, GNS3_PASSWORD, GNS3_TOKEN, GNS3_CA_FILE.
Exit codes: 0 all succeeded; 1 a device, item or test failed; 2 bad usage or input, or no server.`,
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(
		newServeCommand(),
		newCallCommand(),
		newCheckCommand(),

		newConsoleCommand(),

		newPushCommand(), newShowCommand(), newStateCommand(), newBackupCommand(), newDiffCommand(), newRestoreCommand(),

		newInventoryCommand(),

		newLabCommand(),
	)
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}

// newClient returns a client for the server that the environment names. It contacts nothing.
func newClient() (*gns3client.Client, error) {
	config := gns3client.ConfigFromEnv()
	if log := audit.Default().Path(); log != "" && os.Getenv("GNS3_KEEP_LOGIN") != "false" {
		config.LoginDir = filepath.Join(filepath.Dir(log), "logins")
	}
	return gns3client.New(config)
}

// oneArgument is cobra.ExactArgs(1) with an error that shows the usage.
func oneArgument(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s takes one argument, not %d; usage: %s", cmd.Name(), len(args), cmd.UseLine())
	}
	return nil
}
