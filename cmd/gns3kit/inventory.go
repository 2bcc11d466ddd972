package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gns3kit/gns3kit/devicecfg/inventory"
	"github.com/gns3kit/gns3kit/tools"
)

func newInventoryCommand() *cobra.Command {
	var selection inventory.Selection
	var asJSON, brief bool
	cmd := &cobra.Command{
		Use:     "inventory FILE",
		Short:   "Show what gns3kit understands of an inventory",
		Long:    "Show the devices of an Ansible, Nornir, CSV or YAML inventory with their groups and variables. It contacts nothing and shows no secret.",
		Example: "  gns3kit inventory hosts.ini --nodes core --vault-password-file ~/.vault",
		Args:    oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			selection.File = args[0]
			description, err := selection.Describe(cmd.Context())
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), description)
			}
			printWarnings(description.Warnings)
			var text strings.Builder
			for _, device := range description.Devices {
				describeDevice(&text, device, brief)
			}
			_, err = io.WriteString(cmd.OutOrStdout(), text.String())
			return err
		},
	}
	addInventoryFlags(cmd, &selection)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&brief, "brief", false, "leave out the variables")
	return cmd
}

func describeDevice(text *strings.Builder, device inventory.DeviceDescription, brief bool) {
	facts := []string{cmp.Or(device.Platform, "platform to be detected"), device.Connect}
	if device.Username != "" && !strings.Contains(device.Connect, device.Username) {
		facts = append(facts, "user "+device.Username)
	}
	if device.Password {
		facts = append(facts, "password")
	}
	if device.Enable {
		facts = append(facts, "enable secret")
	}
	if len(device.Groups) > 0 {
		facts = append(facts, "in "+strings.Join(device.Groups, " "))
	}
	fmt.Fprintf(text, "%s: %s\n", device.Name, strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), ", "))
	if device.Problem != "" {
		fmt.Fprintf(text, "  WILL FAIL: %s\n", device.Problem)
	}
	if brief {
		return
	}
	for name, value := range device.Vars.All() {
		encoded, _ := tools.Encode(value) // variables are plain data
		if reason, found := device.Unresolved[fmt.Sprint(name)]; found {
			encoded += " (cannot be evaluated: " + reason + ")"
		}
		fmt.Fprintf(text, "  %v: %s\n", name, encoded)
	}
}
