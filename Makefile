GO ?= go
GOLANGCI_LINT ?= $(GO) run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
APIDIFF ?= $(GO) run golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5
# The commit of the last release, which `make apidiff` compares with.
RELEASE := dcddb025d55196837c400f06a0eea108dfb95416
MODULES := . examples/crossplane examples/incidents examples/operator examples/sdks reports/internal/htmlreport/browsertest internal/environment/sdktest
# The examples that import other people's controllers, and the oldest and newest libraries that soaksim works with.
EXAMPLES ?= ack provider-aws provider-gitlab upjet oldest newest
FIELD_MODULES := examples/ack examples/provider-aws examples/provider-gitlab examples/upjet
BINARIES := bin/soaksim bin/soaksim-crossplane bin/soaksim-incidents

# Go knows when a binary is out of date, so those are phony too.
.PHONY: $(BINARIES) build soak test field race lint vet apidiff bench mutations recovery-table dist clean

build: $(BINARIES)

bin/soaksim:
	$(GO) build -o $@ ./cmd/soaksim

bin/soaksim-crossplane:
	$(GO) -C examples/crossplane build -o ../../$@ ./cmd/soaksim-crossplane

bin/soaksim-incidents:
	$(GO) -C examples/incidents build -o ../../$@ .

# make soak [SCENARIO="name file folder"] [ITERATIONS=n] [SEED=n] [STRICT=1] [TARGETS="runtime crossplane"] [OUT=dir]
# The values reach the script through the environment, so that they stay text.
soak:
	@hack/soak.sh

test:
	@GO="$(GO)" hack/test.sh $(MODULES)

field: bin/soaksim
	@hack/field.sh $(EXAMPLES)

race:
	@GO="$(GO)" hack/race.sh

vet:
	@set -e; for module in $(MODULES) $(FIELD_MODULES); do $(GO) -C $$module vet ./...; done

lint:
	@GO="$(GO)" GOLANGCI_LINT="$(GOLANGCI_LINT)" hack/lint.sh $(MODULES) $(FIELD_MODULES)

apidiff:
	@GO="$(GO)" APIDIFF="$(APIDIFF)" hack/apidiff.sh $(RELEASE)

# make bench [PARTS="verdict shrinking speed"] [ROUNDS=n] [BENCHFLAGS="flags of the part speed"]
bench: bin/soaksim
	@GO="$(GO)" hack/bench.sh $(RELEASE)

mutations:
	$(GO) run ./hack/mutate

recovery-table: build
	$(GO) run ./hack/recovery-table

dist:
	hack/dist.sh

clean:
	rm -rf bin dist out
