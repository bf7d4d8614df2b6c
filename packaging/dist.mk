# Builds the release packages. The files of each are staged under bin/dist, and then archived into dist.

NFPM        ?= go run github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.49.1
# make dist PLATFORMS='linux_arm64 darwin_arm64' LAMBDA_ARCH=arm64
PLATFORMS   ?= linux_amd64 linux_arm64 darwin_amd64 darwin_arm64 windows_amd64 windows_arm64
# The default of Architecture in deploy/template.yaml.
LAMBDA_ARCH ?= amd64

STAGE       := bin/dist
RELEASE      = $(VERSION:v%=%)
# dpkg would parse the text after a dash as the Debian revision. It sorts 1.0~rc1 before 1.0.
DEB_VERSION  = $(subst -,+,$(subst -rc,~rc,$(RELEASE)))
PACK        := go run ./cmd/internal/pack
BUILD_STATIC = go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)'

.PHONY: dist dist-host dist-check dist-common

dist dist-common: export CGO_ENABLED := 0

dist: $(PLATFORMS:%=dist-for-%)
	GOOS=linux GOARCH=$(LAMBDA_ARCH) $(BUILD_STATIC) -tags lambda.norpc -o $(STAGE)/lambda/bootstrap ./cmd/s3hive-lambda
	$(PACK) dist/s3hive-lambda.zip $(STAGE)/lambda
	$(PACK) dist/checksums.txt dist

# Builds the archive and the .deb for the host platform only, and the Lambda zip.
dist-host:
	$(MAKE) dist PLATFORMS=$$(go env GOHOSTOS)_$$(go env GOHOSTARCH)

dist-check: dist-host
	packaging/check $(VERSION)

# Stages the files that are the same on all platforms: documentation, the man page and shell completions.
dist-common:
	rm -rf dist $(STAGE)
	mkdir -p dist $(STAGE)/common/completions
	cp -R $(wildcard *.md) docs deploy $(STAGE)/common
	go run ./cmd/internal/reference man $(STAGE)/common/s3hive.1 $(RELEASE)
	$(PACK) $(STAGE)/s3hive.1.gz $(STAGE)/common/s3hive.1
	go run ./cmd/s3hive completion bash > $(STAGE)/common/completions/s3hive.bash
	go run ./cmd/s3hive completion zsh > $(STAGE)/common/completions/_s3hive
	go run ./cmd/s3hive completion fish > $(STAGE)/common/completions/s3hive.fish

dist-for-%: os        = $(word 1,$(subst _, ,$*))
dist-for-%: arch      = $(word 2,$(subst _, ,$*))
dist-for-%: name      = s3hive_$(RELEASE)_$*
dist-for-%: directory = $(STAGE)/$*/$(name)
dist-for-%: dist-common
	mkdir -p $(STAGE)/$*
	cp -R $(STAGE)/common $(directory)
	GOOS=$(os) GOARCH=$(arch) $(BUILD_STATIC) -o $(directory)/ ./cmd/s3hive
	$(PACK) dist/$(name).$(if $(filter windows,$(os)),zip,tar.gz) $(STAGE)/$*
	$(if $(filter linux,$(os)),ARCH=$(arch) DEB_VERSION=$(DEB_VERSION) PACKAGE_DIRECTORY=$(directory) \
		$(NFPM) package --config packaging/nfpm.yaml --packager deb --target dist/s3hive_$(RELEASE)_$(arch).deb)
