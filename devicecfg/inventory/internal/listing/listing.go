// Package listing is what the readers of Ansible's and Nornir's inventories return, and the limits that they share.
package listing

import (
	"fmt"

	"github.com/gns3kit/gns3kit/templates/values"
)

// Limits on one inventory.
const (
	MaxBytes = 8 << 20
	MaxHosts = 50_000
	// MaxCells counts each variable and group once for every host that has it.
	MaxCells = 1_000_000
)

// The errors for an inventory that passes a limit.
var (
	ErrTooManyHosts = fmt.Errorf("more than the limit of %d devices; split the file", MaxHosts)
	ErrTooManyCells = fmt.Errorf("more than the limit of %d variables and group memberships, counted for each device; split the inventory", MaxCells)
)

// Host is a host with all that it inherits.
type Host struct {
	Name   string
	Line   int
	Groups []string
	Vars   values.Map
	// Fields say how to reach the host, under Netmiko's names, where Vars do not.
	Fields values.Map
}

// Listing is an inventory as its own tool reads it.
type Listing struct {
	Hosts []Host
	// Secrets are the texts that came out of a vault.
	Secrets []string
	// Warnings name what is likely a mistake.
	Warnings []string
}
