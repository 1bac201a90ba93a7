GO_TEST := go test -count=1 -timeout 30m
TEST_PACKAGES := gcc libc6-dev chromium nginx-light caddy pebble
FUZZTIME ?= 10s
BENCH ?= Goal|OtherServer
ROUNDS ?= 200

# The targets share ports and the lab's folder.
.NOTPARALLEL:
.PHONY: help build dist demo test-unit test test-14 test-clients test-all test-tools soak bench lint fuzz clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  make %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/odoo-mcpd
	CGO_ENABLED=0 go build -trimpath -o bin/odoo-mcpd ./cmd/odoo-mcpd

dist: ## Build static binaries and a .deb in dist/ (TARGETS="linux/amd64 …" picks systems)
	@scripts/dist $(TARGETS)

demo: build ## Run Odoo 19 with demo data and the gateway in front of it, until Ctrl-C
	@scripts/lab run demo -- scripts/demo

test-unit: ## Run the tests that need no Odoo, PostgreSQL, browser or root
	go test -short ./cmd/... ./internal/...

test: test-tools ## Run all Go tests, against a real Odoo 19
	scripts/lab run 19 -- $(GO_TEST) -race ./...

test-14: test-tools ## Run the tests that need Odoo, against Odoo 14
	packages=$$(scripts/odoo-packages) && scripts/lab run 14 -- $(GO_TEST) $$packages

test-clients: test-tools ## Run the tests that drive real MCP clients
	scripts/with-node npm --prefix e2e/clients ci --no-audit --no-fund
	scripts/with-node scripts/lab run 19 -- $(GO_TEST) -race -tags clients ./e2e/clients

test-all: test test-14 test-clients ## Run all three

test-tools:
	@scripts/lab install $(TEST_PACKAGES)

soak: ## Load the gateway for ten minutes, and check that memory and goroutines stay flat
	scripts/lab run 19 -- go test -tags soak ./e2e/faults -run Soak -timeout 20m -v

bench: ## Run the benchmarks that match BENCH, ROUNDS times, against Odoo 19
	scripts/lab run 19 -- go test ./e2e/bench -run '^$$' -bench "$(BENCH)" -benchtime $(ROUNDS)x -timeout 60m

lint: ## Run go vet, golangci-lint and shellcheck
	@scripts/lint

fuzz: ## Run each fuzz target for FUZZTIME (10s)
	@scripts/fuzz $(FUZZTIME)

clean: ## Delete what was built in this checkout (Odoo stays: see scripts/lab purge)
	rm -rf bin dist .demo e2e/clients/node_modules
