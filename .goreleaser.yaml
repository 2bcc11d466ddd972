version: 2
project_name: gns3kit

before:
  hooks:
    - make completions

builds:
  - main: ./cmd/gns3kit
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    hooks:
      post: go run ./api-tests/cmd/bundle dist "{{ .Path }}" {{ .Os }} {{ .Arch }} {{ .Version }}

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - docs
      - src: bin/completions/*
        dst: completions
        strip_parent: true

nfpms:
  - formats: [deb, rpm]
    maintainer: The gns3kit project
    description: Build, configure and test GNS3 labs and network devices from an MCP client, CI or a shell
    section: net
    overrides:
      deb:
        recommends: [openssh-client]
      rpm:
        recommends: [openssh-clients]
    contents:
      - src: bin/completions/gns3kit.bash
        dst: /usr/share/bash-completion/completions/gns3kit
      - src: bin/completions/gns3kit.fish
        dst: /usr/share/fish/vendor_completions.d/gns3kit.fish
      - src: bin/completions/gns3kit.zsh
        dst: /usr/share/zsh/vendor-completions/_gns3kit
        packager: deb
      - src: bin/completions/gns3kit.zsh
        dst: /usr/share/zsh/site-functions/_gns3kit
        packager: rpm

checksum:
  name_template: checksums.txt
  extra_files: [glob: dist/*.mcpb]

release:
  draft: true
  extra_files: [glob: dist/*.mcpb, glob: dist/server.json]
