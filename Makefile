# build, test and dist need only Go. race also needs a C compiler; e2e and bench need micromamba.
# dist-check needs Linux with dpkg-deb, unzip and man.

# A package's version must start with a digit, so before the first tag it is 0.0.0-COMMITS-gHASH.
VERSION       ?= $(shell { git describe --tags --dirty || { n=$$(git rev-list --count HEAD) && echo 0.0.0-$$n-g$$(git describe --always --dirty); } || echo 0.0.0-dev; } 2>/dev/null)
GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0
GOVULNCHECK   ?= go run golang.org/x/vuln/cmd/govulncheck@v1.11.0
STACK         := e2e/stack/stack

# make e2e E2EFLAGS='-run EdgeCase -v'
E2EFLAGS   ?=
# make bench BENCHFLAGS='-rows mixed,wide -size 1500 -runs 3'
BENCHFLAGS ?=
# make fuzz FUZZ=Scan FUZZTIME=5m
FUZZ       ?= .
FUZZTIME   ?= 30s

# No test may look for credentials on an instance's metadata service.
export AWS_EC2_METADATA_DISABLED := true

.PHONY: build test test-purego race vet lint vulncheck fuzz e2e bench docs clean

build:
	CGO_ENABLED=0 go build -ldflags '-X main.version=$(VERSION)' -o bin/ ./cmd/s3hive ./cmd/s3hive-lambda

test:
	CGO_ENABLED=0 go test ./...

# Tests the pure Go implementations of the assembly kernels, which all architectures except x86-64 use.
test-purego:
	CGO_ENABLED=0 go test -tags purego ./...

race:
	CGO_ENABLED=1 go test -race -timeout 30m ./...

# -trimpath shares the compiled packages with dist. The benchmark does not build for Windows.
vet:
	CGO_ENABLED=0 go vet -tags e2e ./...
	CGO_ENABLED=0 go -C e2e/library vet .
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go vet -trimpath ./...
	packages=$$(go list ./...) && \
		CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go vet -trimpath $$(echo "$$packages" | grep -v '/bench$$')

lint:
	CGO_ENABLED=0 $(GOLANGCI_LINT) run
	cd e2e/library && CGO_ENABLED=0 $(GOLANGCI_LINT) run

# Fails if the code calls a function with a known vulnerability. Only warns if the database is unreachable.
vulncheck:
	CGO_ENABLED=0 .ci/vulncheck $(GOVULNCHECK) ./...

# go test fuzzes one target at a time.
fuzz:
	@set -e; for package in $$(go list ./...); do \
		names=$$(go test -list '$(FUZZ)' $$package); \
		for name in $$(echo "$$names" | grep '^Fuzz'); do \
			echo "$$package $$name"; \
			go test -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) $$package; \
		done; \
	done

e2e: build
	CGO_ENABLED=0 $(STACK) run go test -tags e2e -count 1 -p 1 -timeout 40m $(E2EFLAGS) ./e2e/... ./upload/... ./catalog/...

bench: build
	$(STACK) install excel duckdb
	CGO_ENABLED=0 go build -tags purego -o bin/s3hive-purego ./cmd/s3hive
	CGO_ENABLED=0 STACK_SERVERS=s3 $(STACK) run go run ./bench -s3hive bin/s3hive -python "$$($(STACK) python)" $(BENCHFLAGS)

docs:
	CGO_ENABLED=0 go run ./cmd/internal/reference markdown docs/commands.md

clean:
	rm -rf bin dist

include packaging/dist.mk
