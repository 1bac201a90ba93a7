# SQLite's translated C and the compiler of the PDF engine share no Go memory with the gateway, and the race detector
# makes them several times slower. Add no package that instantiates sync.Map or atomic.Pointer: the linker may keep its
# uninstrumented copy for the whole program, and false races follow.
WAZEVO := github.com/tetratelabs/wazero/internal/engine/wazevo
NO_RACE := modernc.org/sqlite/lib $(addprefix $(WAZEVO)/,backend/... frontend ssa)
RACE := -race $(foreach package,$(NO_RACE),'-gcflags=$(package)=-race=false -d=checkptr=0')
PACKAGES ?= ./...
FUZZTIME ?= 10s
BENCH ?= Goal|OtherServer
ROUNDS ?= 200

# The targets share ports and the lab's folder.
.NOTPARALLEL:
.PHONY: help build dist demo test-unit test test-race test-14 test-clients test-all soak bench lint fuzz clean

# Without cgo, these share their compiled packages with the binary.
test-unit test test-14 test-clients lint: export CGO_ENABLED = 0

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

test: ## Run all Go tests, against a real Odoo 19
	scripts/test 19 ./...

test-race: ## Run them with the race detector (PACKAGES="./e2e/jobs …" picks some)
	scripts/test 19 $(RACE) $(PACKAGES)

test-14: ## Run the tests that need Odoo, against Odoo 14
	packages=$$(scripts/odoo-packages) && scripts/test 14 $$packages

test-clients: ## Run the tests that drive real MCP clients
	scripts/with-node npm --prefix e2e/clients ci --no-audit --no-fund
	scripts/with-node scripts/test 19 -tags clients ./e2e/clients

test-all: test-race test-14 test-clients ## Run all tests with the race detector, on Odoo 14, and with real clients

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
