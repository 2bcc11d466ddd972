package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/inventory"
	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/terminal"
)

// deviceSelection holds the flags that say which devices to work on, how to reach them and what their variables are.
type deviceSelection struct {
	selection inventory.Selection
	login     devicecfg.LoginSources
	varsFile  string
}

func (s *deviceSelection) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&s.selection.Project, "project", "p", "", "work on the nodes of this GNS3 `PROJECT`")
	flags.StringVarP(&s.selection.File, "inventory", "i", "", "work on the devices in this Ansible, Nornir, CSV or YAML `FILE` or folder")
	addInventoryFlags(cmd, &s.selection)
	addSSHFlag(cmd, &s.selection.SSHClient)
	flags.StringVar(&s.selection.Platform, "platform", "", "the `PLATFORM` of the nodes, or of inventory devices that name none (default: detect it)")
	flags.StringVar(&s.selection.Encoding, "encoding", "", "the devices' character `SET` (default UTF-8)")
	flags.StringVar(&s.login.Username, "username", "", "log in as `NAME` (default $"+devicecfg.UsernameVariable+")")
	flags.StringVar(&s.login.Password.File, "password-file", "", "read the password from `FILE` (default $"+devicecfg.PasswordVariable+")")
	flags.StringVar(&s.login.Enable.File, "enable-file", "", "read the enable secret from `FILE` (default $"+devicecfg.EnableVariable+")")
}

func addInventoryFlags(cmd *cobra.Command, selection *inventory.Selection) {
	flags := cmd.Flags()
	flags.StringSliceVarP(&selection.Nodes, "nodes", "n", nil, "only the devices that match this name, inventory group or `GLOB` (repeat, or separate with commas)")
	flags.StringArrayVar(&selection.VaultPasswordFiles, "vault-password-file", nil, "open Ansible Vault with the password in `FILE` (default $ANSIBLE_VAULT_PASSWORD_FILE)")
	flags.StringArrayVar(&selection.SecretEnv, "secret-env", nil, "let an inventory look up the environment variables that match `GLOB`")
	flags.BoolVar(&selection.AllowLocalExec, "allow-local-exec", false, "let an inventory's ssh arguments run local programs, write local files and open forwards")
}

func addSSHFlag(cmd *cobra.Command, client *terminal.SSHClient) {
	cmd.Flags().Func("ssh", "the ssh `CLIENT`: system (OpenSSH) or native (built in); the default is system where it is installed", func(value string) error {
		if *client = terminal.SSHClient(value); *client != terminal.SystemSSH && *client != terminal.NativeSSH {
			return errors.New("it is system or native")
		}
		return nil
	})
}

// selected returns the devices, each with the commands and its variables. It touches no device.
func (s *deviceSelection) selected(ctx context.Context, commands ...string) (_ inventory.Selected, err error) {
	selection := s.selection
	if (selection.Project == "") == (selection.File == "") {
		return inventory.Selected{}, errors.New("give either --project or --inventory")
	}
	selection.Commands = commands
	selection.Login, err = s.login.OrEnv().Resolve()
	if err == nil && selection.Project != "" {
		selection.Client, err = newClient()
	}
	if err == nil && s.varsFile != "" {
		selection.Vars, err = templates.ReadVars(s.varsFile)
	}
	if err != nil {
		return inventory.Selected{}, err
	}
	selected, err := selection.Select(ctx)
	printWarnings(selected.Warnings)
	return selected, err
}

func printWarnings(warnings []string) {
	const enough = 5
	for _, warning := range warnings[:min(enough, len(warnings))] {
		fmt.Fprintln(os.Stderr, "gns3kit: warning:", warning)
	}
	if len(warnings) > enough {
		fmt.Fprintf(os.Stderr, "gns3kit: and %d more warnings; gns3kit inventory --json lists them\n", len(warnings)-enough)
	}
}
