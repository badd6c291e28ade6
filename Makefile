# Every target installs what it needs, given Go, Node and make. `make test` and `make lint` also need Python.

ADDR ?= 127.0.0.1:8942
# The Go packages that `make lint-go` and `make test-go` cover.
PKGS ?= ./...

# With the same settings everywhere, tests, lint, releases and other clones all share one build cache.
export GOFLAGS += -trimpath
export CGO_ENABLED := 0

GOLANGCI_VERSION := 2.12.2
GOLANGCI := .tools/golangci-lint-$(GOLANGCI_VERSION)
NODE_MODULES := node_modules/.package-lock.json
PYTHON ?= python3
VENV := .tools/python
WITH_CHROMIUM := browser="$$(node tools/find-browser.js chromium)" && CHROMIUM="$$browser"
WITH_FIREFOX := firefox="$$(node tools/find-browser.js firefox)" && export FIREFOX="$$firefox"
WITH_WEBKIT := webkit="$$(node tools/find-browser.js webkit)" && export WEBKIT="$$webkit"
PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64
BUILD_RELEASE := go build -ldflags='-s -w' -tags embedsite

.PHONY: run site types size dist dist-here bench bench-wire capture browsers soak compare
.PHONY: test test-go test-web test-start test-drivers
.PHONY: lint lint-go lint-wasm lint-web lint-python format clean

run: site
	go run ./cmd/ringside serve --addr $(ADDR) --dir dist/site

site: $(NODE_MODULES)
	node tools/build-site.js
	node tools/licenses.js > dist/site/licenses.txt

# The page's declarations of the Go types. A Go test fails if they are out of date.
types:
	go run ./tools/typegen

size: site
	node tools/check-size.js

# An archive keeps a program's permission to run, which a download would lose. Windows needs no such permission.
dist: dist-here
	set -e; for platform in $(PLATFORMS); do \
		GOOS=$${platform%-*} GOARCH=$${platform#*-} $(BUILD_RELEASE) -o dist/$$platform/ ./cmd/ringside; \
		case $$platform in \
			windows-*) cp dist/$$platform/ringside.exe dist/ringside-$$platform.exe ;; \
			*) tar -czf dist/ringside-$$platform.tar.gz -C dist/$$platform ringside ;; \
		esac; \
	done

# The site's archive, and the program for this machine.
dist-here: site
	tar -czf dist/ringside-site.tar.gz -C dist site
	rm -rf cmd/ringside/site && cp -R dist/site cmd/ringside/site
	$(BUILD_RELEASE) -o dist/release/ ./cmd/ringside

bench: site bench/$(NODE_MODULES)
	go build -o dist/ringside ./cmd/ringside
	$(WITH_CHROMIUM) node bench/run.js
	test -n "$(ONLY)" || go run ./bench/growth

# To measure a real node too: make bench-wire FLAGS='-real 127.0.0.1:9042 -real-pid PID'
bench-wire:
	go build -o dist/ringside ./cmd/ringside
	go run ./bench/wire $(FLAGS)

# The README's animation. It needs ImageMagick and Gifsicle.
capture: site
	go build -o dist/ringside ./cmd/ringside
	$(WITH_CHROMIUM) node tools/capture-stage.js

test: test-go test-web test-drivers size

# The linter runs vet's checks.
test-go:
	go test -vet=off $(PKGS)

browsers: $(NODE_MODULES)
	node tools/find-browser.js chromium
	node tools/find-browser.js firefox
	node tools/find-browser.js webkit

test-web: browsers dist-here
	go build -o dist/ringside ./cmd/ringside
	$(WITH_FIREFOX) && $(WITH_WEBKIT) && $(WITH_CHROMIUM) node --test --test-concurrency=2 web/test/*.test.js

# Lesson 1 in the built site. The Pages workflow publishes nothing that fails it.
test-start: site
	go build -o dist/ringside ./cmd/ringside
	$(WITH_CHROMIUM) node --test web/test/start.test.js

# The tests have a binary of their own, because test-web may be writing dist/ringside at the same time.
test-drivers: $(VENV)/installed $(NODE_MODULES)
	go build -o dist/drivers/ringside ./cmd/ringside
	$(VENV)/bin/python -m pytest -q drivers
	node --test drivers/node.test.js

soak:
	go test ./engine/internal/simulation -run TestSoak -v -timeout 0 -seed 1000 -soak 10000000

# Needs Java 17 and Maven. For example: make compare FLAGS='-statements 1000000 generated'
compare: $(VENV)/installed
	go build -o dist/compare/ ./cmd/ringside ./compare/cmd/compare
	dist/compare/compare $(FLAGS)

lint: lint-go lint-wasm lint-web lint-python

lint-go: $(GOLANGCI)
	$(GOLANGCI) run $(PKGS)

# The packages that exist only under GOOS=wasip1.
lint-wasm: $(GOLANGCI)
	GOOS=wasip1 GOARCH=wasm GOFLAGS="$(GOFLAGS) $$(sed -n "s/^-.*/'&'/p" tools/wasm.goflags)" $(GOLANGCI) run --tests=false ./wasm ./web/test/fixtures/control

lint-web: $(NODE_MODULES)
	npx biome check --error-on-warnings
	npx tsc -p web
	npx tsc -p web/worker
	npx tsc -p tools
	npx tsc -p bench

lint-python: $(VENV)/installed
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy --strict --disable-error-code import-untyped --cache-dir .tools/mypy-cache examples

format: $(GOLANGCI) $(NODE_MODULES) $(VENV)/installed
	$(GOLANGCI) fmt
	npx biome check --write
	$(VENV)/bin/ruff format

clean:
	rm -rf dist cmd/ringside/site

$(NODE_MODULES): package.json package-lock.json
	npm ci --ignore-scripts

bench/$(NODE_MODULES): bench/package.json bench/package-lock.json
	cd bench && npm ci --ignore-scripts

$(VENV)/installed: drivers/requirements.txt
	$(PYTHON) -m venv --clear $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --no-compile --requirement $<
	touch $@

$(GOLANGCI):
	tools/install-golangci-lint.sh $(GOLANGCI_VERSION) $@
