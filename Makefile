GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
ACTIONLINT ?= go run github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
GORELEASER ?= goreleaser

.PHONY: build test test-unit test-e2e test-soak lint demo sandbox sandbox-stop bench completions release-check

build:
	CGO_ENABLED=0 go build -o bin/gns3kit ./cmd/gns3kit

test: test-unit test-e2e test-soak

test-unit:
	GNS3KIT_E2E=0 go test -race ./...

# Two packages at a time fill two cores. The labs boot too many routers to share them.
test-e2e:
	go run ./api-tests/cmd/sandbox install
	GNS3KIT_E2E=1 go test -count=1 -p 2 -parallel 8 -timeout 12m $$(go list ./api-tests/... | grep -v /labs$$) ./devicecfg/internal/parse
	GNS3KIT_E2E=1 go test -count=1 -parallel 8 -timeout 12m ./api-tests/labs

# The soak serves in the test process, and is built only with the race detector.
test-soak:
	GNS3KIT_E2E=1 go test -race -count=1 -run Soak ./api-tests/faults

lint:
	$(GOLANGCI_LINT) run --build-tags release ./...
	$(ACTIONLINT) docs/examples/ci/github-actions.yml

demo:
	go run ./api-tests/cmd/demo

# Example: make sandbox ARGS='-port 3081 -version 2.2.61'
sandbox:
	@go run ./api-tests/cmd/sandbox start $(ARGS)

sandbox-stop:
	@go run ./api-tests/cmd/sandbox stop

# Example: make bench JOBS='Push100|FRR' RUNS=5. QUICK=1 shrinks every job, to try the benchmarks themselves.
JOBS ?= .
RUNS ?= 3
bench:
	@GNS3KIT_E2E=1 go test -C api-tests/bench -run '^$$' -bench '$(JOBS)' -benchtime 1x -timeout 2h -args -runs $(RUNS) $(if $(QUICK),-quick)

completions: build
	mkdir -p bin/completions
	bin/gns3kit completion bash >bin/completions/gns3kit.bash
	bin/gns3kit completion zsh >bin/completions/gns3kit.zsh
	bin/gns3kit completion fish >bin/completions/gns3kit.fish
	bin/gns3kit completion powershell >bin/completions/gns3kit.ps1

# Builds every archive and package into dist/, publishes nothing, and tries them.
release-check:
	$(GORELEASER) release --snapshot --clean
	GNS3KIT_E2E=1 go test -count=1 -tags release -run Release ./api-tests/packaging
