package gns3client

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// maxSVGBytes is the largest drawing or symbol.
const maxSVGBytes = 3 << 20

// svgElement is an element of an SVG document.
type svgElement struct {
	XMLName    xml.Name
	Attributes []xml.Attr   `xml:",any,attr"`
	Text       string       `xml:",chardata"`
	Children   []svgElement `xml:",any"`
}

func (e svgElement) attribute(name string) string {
	for _, attribute := range e.Attributes {
		if attribute.Name.Local == name {
			return strings.TrimSpace(attribute.Value)
		}
	}
	return ""
}

// parseSVG refuses what the server's XML parser would: the server then stores nothing and reports success.
func parseSVG(svg string) (root svgElement, err error) {
	if len(svg) > maxSVGBytes {
		return root, fmt.Errorf("the SVG has %d bytes, and the limit is %d", len(svg), maxSVGBytes)
	}
	decoder := xml.NewDecoder(strings.NewReader(svg))
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil } // it is text already
	err = decoder.Decode(&root)
	if errors.Is(err, io.EOF) || (err == nil && (root.XMLName.Local != "svg" || !strings.Contains(svg, "<svg"))) {
		return root, errors.New(`the SVG must be one <svg> element, such as <svg width="80" height="20"><text>core</text></svg>`)
	}
	if err == nil {
		err = errors.Join(checkOutside(svg, decoder), root.checkNames([]string{"", "xmlns", "http://www.w3.org/XML/1998/namespace"}))
	}
	if err != nil {
		return root, fmt.Errorf("the SVG is not well-formed XML: %w", err)
	}
	return root, nil
}

// checkOutside looks before and after the root element, where Decode lets anything pass.
func checkOutside(svg string, decoder *xml.Decoder) error {
	if !strings.HasPrefix(strings.TrimLeft(svg, "\ufeff \t\r\n"), "<") {
		return errors.New("there is text before <svg>")
	}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		text, isText := token.(xml.CharData)
		if _, isComment := token.(xml.Comment); !isComment && (!isText || strings.TrimSpace(string(text)) != "") {
			return errors.New("there is more after </svg>")
		}
	}
}

// checkNames finds repeated attributes and undeclared prefixes, which encoding/xml lets pass.
func (e svgElement) checkNames(namespaces []string) error {
	used := []string{e.XMLName.Space}
	seen := map[xml.Name]bool{}
	for _, attribute := range e.Attributes {
		if seen[attribute.Name] {
			return fmt.Errorf("<%s> has attribute %s twice", e.XMLName.Local, attribute.Name.Local)
		}
		seen[attribute.Name] = true
		if attribute.Name.Space == "xmlns" || attribute.Name.Local == "xmlns" {
			namespaces = append(slices.Clip(namespaces), attribute.Value)
		}
		used = append(used, attribute.Name.Space)
	}
	for _, namespace := range used {
		if !slices.Contains(namespaces, namespace) {
			return fmt.Errorf("prefix %s is not declared; add xmlns:%[1]s to <svg>", namespace)
		}
	}
	for _, child := range e.Children {
		if err := child.checkNames(namespaces); err != nil {
			return err
		}
	}
	return nil
}

// DrawingWarnings lists what GNS3's clients will not draw as written, in an SVG that the server accepts.
func DrawingWarnings(svg string) []string {
	root, err := parseSVG(svg)
	if err != nil {
		return []string{err.Error()}
	}
	var warnings []string
	if root.attribute("width") == "" || root.attribute("height") == "" {
		warnings = append(warnings, "<svg> needs a width and a height, or the drawing may have no size")
	}
	if len(root.Children) > 1 {
		warnings = append(warnings, "GNS3 may draw only the first element in <svg>; make one drawing per shape or text")
	}
	warnings = append(warnings, root.shapeWarnings()...)
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

func (e svgElement) shapeWarnings() (warnings []string) {
	switch fill := strings.ToLower(e.attribute("fill")); {
	case e.XMLName.Local == "rect" && (fill == "" || fill == "none" || fill == "transparent" || strings.HasPrefix(fill, "url(")):
		warnings = append(warnings, `GNS3 does not draw a rect without a colour fill; for an outline use fill="#ffffff" fill-opacity="0"`)
	case e.XMLName.Local == "path" && strings.ContainsAny(e.attribute("d"), "Zz"):
		warnings = append(warnings, "a path's Z may not be drawn; close it with a line back to its first point")
	}
	for _, child := range e.Children {
		warnings = append(warnings, child.shapeWarnings()...)
	}
	return warnings
}
