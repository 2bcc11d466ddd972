package devicecfg_test

import "testing"

// The transcripts are model-written. The levels of the first two platforms are scrapligo's.
func TestPrivilegeLevelsAreWalkedToTheDefault(t *testing.T) {
	for platform, transcript := range map[string]string{
		"ipinfusion_ocnos": "root@r1:~# «cmlsh»\nr1>«enable»\nr1#",
		"cumulus_vtysh":    "lab@r1:mgmt:~$ «vtysh»\nr1# ",
		"cisco_ios":        "r1(tcl)#«tclquit»\nr1#",
	} {
		t.Run(platform, func(t *testing.T) {
			walk := replay(transcript)
			split(t, walk, func(r *rig) {
				r.target.Platform = platform
				r.show("show version")
				if applied := r.device.Applied(); len(applied) == 0 || applied[0] != "the end" {
					r.Errorf("the walk ended in %q", applied)
				}
			})
		})
	}
}
