// Package paging fits a JSON result into a size limit. The result keeps its shape, and each place that was cut says how
// to get the rest.
package paging

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

const (
	// markerRoom is kept free in a container that is cut, for its marker.
	markerRoom = 256
	// shortestText is the least room that a cut string gets, marker included.
	shortestText = 200
	// smallestShare is the least room worth giving to each member of an object.
	smallestShare = 4 * markerRoom
	sharingRounds = 2
	cutMark       = "[cut: "
)

// Cursor says where to go on reading. Its fields are the arguments of job_wait.
type Cursor struct {
	JobID string `json:"job_id"`
	// Path leads to a value by positions, such as /3/1, so its length does not depend on the keys.
	Path string `json:"path,omitempty"`
	// Offset counts the bytes of a string, or the members of an array or object.
	Offset int `json:"offset,omitempty"`
}

// value is a part of the document, with its place in it.
type value struct {
	gjson.Result
	key string // as JSON, with its colon; empty in an array
	at  Cursor
}

// Page returns what the cursor points at in at most limit bytes. Long strings are shortened first, so that every item of
// a batch stays visible; if that is not enough, whole items are left for the next page.
func Page(document string, from Cursor, limit int) (string, error) {
	root, err := find(document, from)
	if err != nil {
		return "", err
	}
	var out bytes.Buffer
	fits := func(textRoom int) bool {
		out.Reset()
		return shorten(&out, root, textRoom, limit)
	}
	if root.Type != gjson.JSON || !fits(shortestText) {
		out.Reset()
		page(&out, root, limit)
		return out.String(), nil
	}
	// Share what room is left among the strings that were cut, and again among those that want still more.
	best, textRoom := out.String(), shortestText
	for range sharingRounds {
		textRoom += (limit - len(best)) / max(1, strings.Count(best, cutMark))
		if !fits(textRoom) {
			break
		}
		best = out.String()
	}
	return best, nil
}

func find(document string, from Cursor) (value, error) {
	found := value{Result: gjson.Parse(document)}
	for step := range strings.FieldsFuncSeq(from.Path, func(r rune) bool { return r == '/' }) {
		members := found.members()
		position, err := strconv.Atoi(step)
		if err != nil || position < 0 || position >= len(members) {
			return value{}, fmt.Errorf("the result has nothing at path %.60q; copy the path from where the result was cut", from.Path)
		}
		found = members[position]
	}
	size := max(len(found.Str), len(found.members()))
	if from.Offset < 0 || from.Offset > size {
		return value{}, fmt.Errorf("offset %d is outside the value, which ends at %d", from.Offset, size)
	}
	found.at = Cursor{JobID: from.JobID, Path: found.at.Path, Offset: from.Offset}
	return found, nil
}

// members lists a container's members from its offset on.
func (v value) members() []value {
	if v.Type != gjson.JSON {
		return nil
	}
	var members []value
	for key, member := range v.ForEach {
		next := value{Result: member, at: Cursor{JobID: v.at.JobID, Path: v.at.Path + "/" + strconv.Itoa(len(members))}}
		if key.Type == gjson.String {
			next.key = key.Raw + ":"
		}
		members = append(members, next)
	}
	return members[v.at.Offset:]
}

// shorten writes all of v with no string over textRoom, and gives up once the output is over the limit.
func shorten(out *bytes.Buffer, v value, textRoom, limit int) bool {
	if v.Type != gjson.JSON {
		writeScalar(out, v, textRoom)
		return out.Len() <= limit
	}
	out.WriteByte(v.Raw[0])
	for i, member := range v.members() {
		writeKey(out, member.key, i)
		if !shorten(out, member, textRoom, limit) {
			return false
		}
	}
	out.WriteByte(v.Raw[len(v.Raw)-1])
	return out.Len() <= limit
}

// page writes as much of v as fits in room, which is at least markerRoom.
func page(out *bytes.Buffer, v value, room int) {
	if v.Type != gjson.JSON {
		writeScalar(out, v, room)
		return
	}
	if len(v.Raw) <= room && v.at.Offset == 0 {
		out.WriteString(v.Raw)
		return
	}
	members := v.members()
	end := out.Len() + room - markerRoom
	share := fairShare(members, room-markerRoom)
	out.WriteByte(v.Raw[0])
	for i, member := range members {
		left := end - out.Len() - len(member.key) - 1
		if v.IsObject() && share >= smallestShare {
			left = share
		}
		mayBeCut := (i == 0 || v.IsObject()) && left >= markerRoom
		if len(member.Raw) > left && !mayBeCut {
			writeMarker(out, v, members, i)
			break
		}
		writeKey(out, member.key, i)
		page(out, member, left)
	}
	out.WriteByte(v.Raw[len(v.Raw)-1])
}

// fairShare is the largest size such that all members, each cut to it, fit in room.
func fairShare(members []value, room int) int {
	sizes := make([]int, len(members))
	for i, member := range members {
		sizes[i] = len(member.Raw)
		room -= len(member.key) + 1
	}
	slices.Sort(sizes)
	share := 0
	for i, size := range sizes {
		if share = room / (len(sizes) - i); size > share {
			break
		}
		room -= size
	}
	return share
}

func writeKey(out *bytes.Buffer, key string, position int) {
	if position > 0 {
		out.WriteByte(',')
	}
	out.WriteString(key)
}

// writeMarker stands for the members of v that follow the shown ones, and counts the failures among them.
func writeMarker(out *bytes.Buffer, v value, members []value, shown int) {
	marker := struct {
		Remaining int    `json:"remaining"`
		Failed    int    `json:"remaining_failed,omitempty"`
		JobWait   Cursor `json:"job_wait"`
	}{Remaining: len(members) - shown, JobWait: v.at}
	marker.JobWait.Offset += shown
	for _, member := range members[shown:] {
		if member.Get("error").Exists() {
			marker.Failed++
		}
	}
	if v.IsObject() {
		writeKey(out, `"cut":`, shown)
		out.WriteString(encode(marker))
	} else {
		writeKey(out, "", shown)
		out.WriteString(`{"cut":` + encode(marker) + `}`)
	}
}

func writeScalar(out *bytes.Buffer, v value, room int) {
	if v.Type != gjson.String || len(v.Raw) <= room && v.at.Offset == 0 {
		out.WriteString(v.Raw)
		return
	}
	text := v.Str[v.at.Offset:]
	if len(text) <= room && len(encode(text)) <= room {
		out.WriteString(encode(text))
		return
	}
	cutAt := func(n int) string {
		for n > 0 && !utf8.RuneStart(text[n]) {
			n--
		}
		return encode(fmt.Sprintf("%s"+cutMark+"%d more bytes; job_wait job_id=%s path=%s offset=%d]",
			text[:n], len(text)-n, v.at.JobID, v.at.Path, v.at.Offset+n))
	}
	// Escapes make text longer than its bytes, so drop the excess until it fits.
	length := min(room, len(text)-1)
	cut := cutAt(length)
	for len(cut) > room && length > 0 {
		length = max(length-(len(cut)-room), length/2)
		cut = cutAt(length)
	}
	out.WriteString(cut)
}

// Encode returns compact JSON in which <, > and & stay as they are, since prompts and SVG are full of them.
func Encode(v any) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return strings.TrimSuffix(out.String(), "\n"), err
}

// encode is for strings and markers, which always encode.
func encode(v any) string {
	text, _ := Encode(v)
	return text
}
