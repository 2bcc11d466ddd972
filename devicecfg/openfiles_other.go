//go:build !unix

package devicecfg

func openFileLimit() int { return plentyOfFiles }
