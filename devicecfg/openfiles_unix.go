//go:build unix

package devicecfg

import "syscall"

// openFileLimit returns how many files the process may have open.
func openFileLimit() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return plentyOfFiles
	}
	return int(min(limit.Cur, plentyOfFiles))
}
