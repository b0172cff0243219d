.PHONY: build match test fuzz bench dist

build:
	go build -o hitclaim ./cmd/hitclaim

# Plays a match between bots over a poor link. Try: make match ARGS="--mode victim"
match: build
	./hitclaim match --peers 4 --duration 20s --ping 100ms --jitter 15ms --loss 5% $(ARGS)

# CI adds TESTFLAGS=-race.
test:
	go test $(TESTFLAGS) ./...

# Runs each fuzzer in turn. `make test` runs only their seeds.
FUZZTIME ?= 20s
fuzz:
	@set -e; for package in $$(go list ./...); do \
		for fuzzer in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test -run '^$$' -fuzz "^$$fuzzer$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 2s $$package; \
		done; \
	done

bench:
	go test -p 1 -run '^$$' -bench . ./...

# Builds the release archives in dist/. For just one: make dist TARGETS=windows/amd64
dist:
	go run ./cmd/internal/dist $(TARGETS)
