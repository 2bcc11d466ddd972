package devicecfg

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/templates/textfile"
)

const (
	stateVersion      = 1
	maxStateFileBytes = 512 << 20
)

// savedState is the file of StateOptions.Save.
type savedState struct {
	Version int             `json:"gns3kit_state"`
	Kinds   []network.Kind  `json:"kinds"`
	Devices []*network.Node `json:"devices"`
}

func loadState(file string) (saved savedState, err error) {
	text, err := textfile.Read(file, maxStateFileBytes)
	if err != nil {
		return saved, err
	}
	if json.Unmarshal([]byte(text), &saved) != nil || saved.Version == 0 || slices.Contains(saved.Devices, nil) {
		return saved, fmt.Errorf("%s is not a saved state", file)
	}
	if saved.Version > stateVersion {
		return saved, fmt.Errorf("%s was saved by a later release of gns3kit", file)
	}
	return saved, nil
}

func (s savedState) kindsToCompare(asked []network.Kind) ([]network.Kind, error) {
	for _, kind := range asked {
		if !slices.Contains(s.Kinds, kind) {
			return nil, fmt.Errorf("the saved state has no %s to compare with", kind)
		}
	}
	if len(asked) == 0 {
		return s.Kinds, nil
	}
	return asked, nil
}

// checkStateFile refuses to save over anything but an earlier state.
func checkStateFile(file string) error {
	info, err := os.Stat(file)
	if file == "" || errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return nil
	}
	if _, err := loadState(file); err != nil {
		return fmt.Errorf("%w, so it is not overwritten", err)
	}
	return nil
}

func saveState(file string, kinds []network.Kind, nodes []*network.Node) error {
	if len(kinds) == 0 {
		kinds = network.StateKinds()
	}
	text, err := json.Marshal(savedState{stateVersion, kinds, nodes})
	if err == nil {
		err = os.MkdirAll(filepath.Dir(file), 0o755)
	}
	if err != nil {
		return err
	}
	return writeAtomically(file, string(text)+"\n")
}
