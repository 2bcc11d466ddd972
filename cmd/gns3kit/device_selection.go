package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/inventory"
	"github.com/gns3kit/gns3kit/templates"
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
	flags.StringVarP(&s.selection.File, "inventory", "i", "", "work on the devices in this CSV or YAML `FILE`")
	flags.StringSliceVarP(&s.selection.Nodes, "nodes", "n", nil, "only the devices that match this name or `GLOB` (repeat, or separate with commas)")
	flags.StringVar(&s.selection.Platform, "platform", "", "the `PLATFORM` of the nodes, or of inventory devices that name none (default: detect it)")
	flags.StringVar(&s.selection.Encoding, "encoding", "", "the devices' character `SET` (default UTF-8)")
	flags.StringVar(&s.login.Username, "username", "", "log in as `NAME` (default $"+devicecfg.UsernameVariable+")")
	flags.StringVar(&s.login.Password.File, "password-file", "", "read the password from `FILE` (default $"+devicecfg.PasswordVariable+")")
	flags.StringVar(&s.login.Enable.File, "enable-file", "", "read the enable secret from `FILE` (default $"+devicecfg.EnableVariable+")")
	flags.BoolVar(&s.selection.AllowLocalExec, "allow-local-exec", false, "let an inventory's ssh arguments run local programs, write local files and open forwards")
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
	return selection.Select(ctx)
}
