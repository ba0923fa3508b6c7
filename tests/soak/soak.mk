# make soak           the long runs, one after another: about 80 minutes. Not in CI.
# make test-threads   a build with ThreadSanitizer, under load.
#
# SEED repeats a run's choices, and KILLS, FAULTS and MINUTES set the lengths.

SOAKS := soak-crashes soak-slow-disk soak-churn soak-cluster

.PHONY: soak soak-packages $(SOAKS) test-threads
soak: soak-simulator soak-cluster-simulator $(SOAKS) test-threads

$(SOAKS): soak-%: all build/bad_disk.so $(NODE_TOOLS)
	node --test --test-reporter=spec tests/soak/$*.test.mjs

soak-cluster: | soak-packages
soak-packages:
	@deploy/install-packages.sh test

test-threads: $(NODE_TOOLS)
	@$(MAKE) $(JOBS) BUILD=build/tsan CFLAGS='-O1 -g -fsanitize=thread' all
	LATCH_BINARY=$(CURDIR)/build/tsan/latch node --test --test-reporter=spec tests/soak/threads.test.mjs

test-e2e: build/bad_disk.so
build/bad_disk.so: tests/soak/bad_disk.c
	@mkdir -p $(@D) && $(CC) $(LANGUAGE) $(WARNINGS) -O1 -shared -fPIC $< -o $@
