package lab

import (
	"hash/fnv"
	"maps"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/internal/configtree"
)

// lineSet holds digests of configuration lines, each with the sections that it stands in.
// It lets an apply tell where a line came from, with no configuration in the project's record.
type lineSet map[lineDigest]bool

type lineDigest [6]byte

func digestLine(text string) lineDigest {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return lineDigest(hash.Sum(nil)[2:])
}

func setOf(lines []*configtree.Node) lineSet {
	set := lineSet{}
	for _, line := range lines {
		set[digestLine(line.ID())] = true
	}
	return set
}

func linesOf(tree *configtree.Tree) lineSet { return setOf(slices.Collect(tree.All())) }

func (s lineSet) has(line *configtree.Node) bool { return s[digestLine(line.ID())] }

// hasAsTyped also finds a line as a version 1 record has it: in the file's spelling, and without its sections if the file had no indentation.
func (s lineSet) hasAsTyped(line *configtree.Node) bool {
	typed := strings.Join(strings.Fields(line.Text), " ")
	return s.has(line) || s[digestLine(typed)] || line.Parent.Parent != nil && s[digestLine(line.Parent.ID()+"\n"+typed)]
}

func unpackLines(packed []byte) lineSet {
	set := lineSet{}
	for digest := range slices.Chunk(packed, len(lineDigest{})) {
		if len(digest) == len(lineDigest{}) {
			set[lineDigest(digest)] = true
		}
	}
	return set
}

func (s lineSet) pack() []byte {
	var packed []byte
	for _, digest := range slices.SortedFunc(maps.Keys(s), func(a, b lineDigest) int { return slices.Compare(a[:], b[:]) }) {
		packed = append(packed, digest[:]...)
	}
	return packed
}

func (s lineSet) union(other lineSet) lineSet {
	both := maps.Clone(s)
	maps.Copy(both, other)
	return both
}
