package gns3client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

const maxApplianceBytes = 1 << 20

// InstallFile makes a template from a file on this machine: an image that the catalogue knows by its checksum, or a
// .gns3a recipe. Further images are taken from the same folder, unless the server has them. The appliance and the
// version may be empty where the files decide them.
func (s *ApplianceService) InstallFile(ctx context.Context, path, appliance, version string) (Template, error) {
	file, err := openLocal(path)
	if err != nil {
		return Template{}, err
	}
	defer file.Close()
	stored, err := s.c.Images.List(ctx)
	if err != nil {
		return Template{}, err
	}
	install := applianceInstallation{c: s.c, folder: filepath.Dir(path), stored: stored, local: map[string]string{}}
	isRecipe := strings.EqualFold(filepath.Ext(path), ".gns3a")
	if isRecipe {
		err = install.readRecipe(file, version)
	} else {
		err = install.identify(ctx, file, appliance, version)
	}
	if err != nil {
		return Template{}, err
	}
	byServer, _ := s.c.has(ctx, applianceInstall)
	byServer = byServer && !isRecipe // it can download what is still missing
	disks, err := install.uploadImages(ctx, byServer)
	switch {
	case err != nil:
		return Template{}, err
	case byServer:
		return s.Install(ctx, install.appliance.ID, install.version.Name)
	}
	settings, err := install.appliance.templateSettings(install.version, disks)
	if err != nil {
		return Template{}, err
	}
	return post[Template](ctx, s.c, "/templates", settings)
}

// applianceInstallation is one call of InstallFile.
type applianceInstallation struct {
	c      *Client
	folder string
	stored []Image
	// local has the path of the file that the user gave, by the name that the appliance has for it.
	local map[string]string

	appliance Appliance
	version   ApplianceVersion
}

func (in *applianceInstallation) readRecipe(file localFile, version string) error {
	if file.size > maxApplianceBytes {
		return fmt.Errorf("%s has %d bytes, and the limit of a .gns3a file is %d", file.Name(), file.size, maxApplianceBytes)
	}
	text, err := os.ReadFile(file.Name())
	if err := cmp.Or(err, json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &in.appliance)); err != nil {
		return fmt.Errorf("%s is not a GNS3 appliance: %w", file.Name(), err)
	}
	// The first version whose images are all at hand, which is the newest.
	if i := slices.IndexFunc(in.appliance.Versions, func(v ApplianceVersion) bool { return len(in.missing(v)) == 0 }); i >= 0 && version == "" {
		version = in.appliance.Versions[i].Name
	}
	in.version, err = in.appliance.version(version)
	return err
}

func (in *applianceInstallation) identify(ctx context.Context, file localFile, appliance, version string) error {
	candidates, err := in.c.Appliances.List(ctx)
	if err == nil && appliance != "" {
		in.appliance, err = findFolded(candidates, appliance, "appliance", onServer)
		candidates = []Appliance{in.appliance}
	}
	if err != nil {
		return err
	}
	checksum, err := file.verify(ctx, "")
	if err != nil {
		return err
	}
	var matches []string
	for _, candidate := range candidates {
		for _, release := range candidate.Versions {
			names := slices.Collect(maps.Values(release.Images))
			at := slices.IndexFunc(names, func(name any) bool { return candidate.checksumOf(fmt.Sprint(name)) == checksum })
			if at >= 0 && cmp.Or(version, release.Name) == release.Name {
				in.appliance, in.version, in.local[fmt.Sprint(names[at])] = candidate, release, file.Name()
				matches = append(matches, candidate.Name+" "+release.Name)
			}
		}
	}
	switch len(matches) {
	case 0:
		return failf(ErrNotFound, "no version of %s has an image with the MD5 of %s, %s; upload it, and create a template for it",
			cmp.Or(strings.TrimSpace(appliance+" "+version), "any appliance"), file.Name(), checksum)
	case 1:
		return nil
	}
	return fmt.Errorf("%s belongs to %s; give the appliance and the version", file.Name(), shorten(strings.Join(matches, ", ")))
}

func (a Appliance) checksumOf(filename string) string {
	for _, image := range a.Images {
		if image["filename"] == filename {
			sum, _ := cmp.Or(image["md5sum"], image["checksum"]).(string)
			return sum
		}
	}
	return ""
}

// locate returns the name of an image on the server, or else its path on this machine.
func (in *applianceInstallation) locate(filename string) (stored, local string) {
	checksum := in.appliance.checksumOf(filename)
	if i := slices.IndexFunc(in.stored, func(i Image) bool { return i.Checksum == checksum || checksum == "" && i.Filename == filename }); i >= 0 {
		return in.stored[i].Filename, ""
	}
	local = cmp.Or(in.local[filename], filepath.Join(in.folder, filepath.Base(filename)))
	if _, err := os.Stat(local); err != nil {
		return "", ""
	}
	return "", local
}

func (in *applianceInstallation) missing(version ApplianceVersion) (filenames []string) {
	for _, filename := range version.Images {
		if stored, local := in.locate(fmt.Sprint(filename)); stored == "" && local == "" {
			filenames = append(filenames, fmt.Sprint(filename))
		}
	}
	return filenames
}

// uploadImages returns the server's name for the image of each disk.
func (in *applianceInstallation) uploadImages(ctx context.Context, mayBeMissing bool) (Properties, error) {
	if missing := in.missing(in.version); len(missing) > 0 && !mayBeMissing {
		slices.Sort(missing)
		return nil, failf(ErrNotFound, "%s %s also needs %s; put that in %s", in.appliance.Name, in.version.Name, strings.Join(missing, " and "), in.folder)
	}
	disks := Properties{}
	for disk, value := range in.version.Images {
		filename := fmt.Sprint(value)
		stored, local := in.locate(filename)
		if local != "" {
			image, _, err := in.c.Images.Upload(ctx, local, UploadOptions{Name: filename, Checksum: in.appliance.checksumOf(filename)})
			if err != nil {
				return nil, err
			}
			stored = image.Filename
		}
		disks[disk] = stored
	}
	return disks, nil
}

// templateSettings turns a recipe into a template, as the server does for those of its catalogue.
func (a Appliance) templateSettings(version ApplianceVersion, disks Properties) (Properties, error) {
	settings := Properties{
		"name": strings.TrimSpace(a.Name + " " + version.Name), "compute_id": LocalCompute, "category": a.Category, "symbol": a.Symbol, "usage": a.Usage,
		"first_port_name": a.FirstPortName, "port_name_format": a.PortNameFormat, "idlepc": version.IdlePC,
	}
	// The template's name may be no host name, as a node's must be.
	settings["default_name_format"] = strings.Join(strings.FieldsFunc(a.Name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "") + "-{0}"
	if a.PortSegmentSize != 0 {
		settings["port_segment_size"] = a.PortSegmentSize
	}
	if a.LinkedClone != nil {
		settings["linked_clone"] = *a.LinkedClone
	}
	if a.CustomAdapters != nil {
		settings["custom_adapters"] = a.CustomAdapters
	}
	emulator, hardware := a.hardware(version)
	if emulator == "" || a.Name == "" {
		return nil, errors.New("the appliance has no name, or no settings for qemu, docker, iou or dynamips")
	}
	maps.Copy(settings, hardware)
	maps.Copy(settings, disks)
	settings["template_type"] = emulator
	if settings["category"] == "multilayer_switch" {
		settings["category"] = "switch"
	}
	if options, _ := settings["options"].(string); settings["kvm"] == "disable" && !strings.Contains(options, "accel=tcg") {
		settings["options"] = strings.TrimSpace(options + " -machine accel=tcg")
	}
	settings["platform"] = cmp.Or(settings["arch"], settings["platform"])
	if emulator == "iou" {
		settings["path"], settings["image"] = settings["image"], nil
	}
	maps.DeleteFunc(settings, func(key string, value any) bool { return value == nil || value == "" || key == "kvm" || key == "arch" })
	return settings, nil
}

// hardware reads either format: a block named after the emulator, or a list of settings that versions choose from.
func (a Appliance) hardware(version ApplianceVersion) (emulator string, settings Properties) {
	for emulator, block := range map[string]Properties{"qemu": a.Qemu, "docker": a.Docker, "iou": a.IOU, "dynamips": a.Dynamips} {
		if block != nil {
			return emulator, block
		}
	}
	settings = Properties{}
	take := func(set Properties) {
		properties, _ := set["template_properties"].(map[string]any)
		emulator, _ = set["template_type"].(string)
		maps.Copy(settings, properties)
	}
	for _, set := range a.Settings {
		if set["default"] == true || len(a.Settings) == 1 {
			take(set)
		}
	}
	for _, set := range a.Settings {
		if set["name"] == version.Settings {
			if set["inherit_default_properties"] == false {
				clear(settings)
			}
			take(set)
		}
	}
	return emulator, settings
}
