# The work is done in scripts/, so that a machine without make can run it too.
.PHONY: run test setup bench soak

run:
	@scripts/run

test:
	@scripts/test

setup:
	@scripts/setup

bench:
	@scripts/bench

soak:
	@scripts/setup engine
	CGO_ENABLED=0 go run ./bench/soak
