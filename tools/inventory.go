package tools

import (
	"context"
	"fmt"
	"os"

	"github.com/gns3kit/gns3kit/devicecfg/inventory"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

func inventoryTool() *tool {
	return declare("inventory_show", reads, "An inventory file's devices, groups and variables, without secrets. Contacts nothing.", showInventory).
		titled("Show an inventory")
}

func showInventory(ctx context.Context, c *call, in struct {
	Inventory string   `json:"inventory" alias:"path"`
	VaultFile string   `json:"vault_password_file,omitempty"`
	Nodes     []string `json:"node_ids,omitempty" alias:"nodes,device_names"`
},
) (inventory.Description, error) {
	selection := inventory.Selection{Nodes: in.Nodes, AllowLocalExec: c.options.AllowLocalExec}
	if err := c.useInventory(&selection, in.Inventory, in.VaultFile); err != nil {
		return inventory.Description{}, err
	}
	description, err := selection.Describe(ctx)
	if err != nil {
		return description, fmt.Errorf("%w: %w", arguments.ErrInvalid, err)
	}
	return description, nil
}

// useInventory gives a selection its files, under the rule for local paths.
func (c *call) useInventory(selection *inventory.Selection, path, vaultFile string) error {
	if err := c.requireHost("inventory"); err != nil {
		return err
	}
	for _, name := range []string{path, vaultFile} {
		// A pipe would block, and /dev/stdin is the client's connection.
		if info, err := os.Stat(name); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return fmt.Errorf("%w: %s is not a regular file", arguments.ErrInvalid, name)
		}
	}
	selection.File, selection.SecretEnv = path, c.options.SecretEnv
	if vaultFile != "" {
		selection.VaultPasswordFiles = []string{vaultFile}
	}
	return nil
}
