package tools

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/gns3kit/gns3kit/gns3client"
)

func symbolTools() []*tool {
	return []*tool{
		declare("symbol_list", reads, "List node icons. There are hundreds, so search.", symbolList).titled("List icons"),
		declare("symbol_get", reads, "Get a temporary address of an icon's file.", symbolGet).titled("Download icon"),
		declare("symbol_dimensions", reads, "Get an icon's size in pixels.", symbolDimensions).titled("Get icon size"),
		declare("symbol_defaults", reads, "Get each theme's default icons.", symbolDefaults).titled("List default icons"),
		declare("symbol_upload", destroys, "Add or replace an SVG icon.", symbolUpload).titled("Upload icon").idempotent(),
		declare("symbol_delete", destroys, "Delete an uploaded icon (GNS3 3.1).", symbolDelete).titled("Delete icon").idempotent(),
	}
}

func symbolList(ctx context.Context, c *call, in searchInput) (listing, error) {
	return trimmedList("symbols", in.fieldsInput, nil, func() ([]gns3client.Symbol, error) {
		symbols, err := c.gns3.Symbols.List(ctx)
		return slices.DeleteFunc(symbols, func(symbol gns3client.Symbol) bool { return in.misses(symbol.ID) }), err
	})
}

type symbolRef struct {
	Symbol string `json:"symbol_id" help:"Id or file name"`
}

type symbolAddress struct {
	SymbolID string `json:"symbol_id"`
	download
	Note string `json:"note"`
}

func symbolGet(ctx context.Context, c *call, in symbolRef) (symbolAddress, error) {
	symbol, err := c.gns3.Symbols.Get(ctx, in.Symbol)
	if err != nil {
		return symbolAddress{}, err
	}
	address, err := c.publishDownload(symbol.Filename, func(w http.ResponseWriter, r *http.Request) {
		image, err := c.gns3.Symbols.Read(r.Context(), symbol.ID)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		http.ServeContent(w, r, symbol.Filename, time.Time{}, bytes.NewReader(image))
	})
	return symbolAddress{symbol.ID, address, downloadNote()}, err
}

func symbolDimensions(ctx context.Context, c *call, in symbolRef) (gns3client.Size, error) {
	return c.gns3.Symbols.Dimensions(ctx, in.Symbol)
}

type defaultSymbols struct {
	Themes map[string]map[string]string `json:"default_symbols"`
}

func symbolDefaults(ctx context.Context, c *call, _ noInput) (defaultSymbols, error) {
	themes, err := c.gns3.Symbols.Defaults(ctx)
	return defaultSymbols{themes}, err
}

type symbolUploadInput struct {
	Name string `json:"symbol_id" help:"Such as fw.svg"`
	SVG  string `json:"content" alias:"svg_content"`
}

func symbolUpload(ctx context.Context, c *call, in symbolUploadInput) (receipt, error) {
	id, err := c.gns3.Symbols.Upload(ctx, in.Name, in.SVG)
	return receipt{Message: "symbol stored", SymbolID: id}, err
}

func symbolDelete(ctx context.Context, c *call, in symbolRef) (receipt, error) {
	symbol, err := c.gns3.Symbols.Delete(ctx, in.Symbol)
	return receipt{Message: "symbol deleted", SymbolID: symbol.ID}, err
}
