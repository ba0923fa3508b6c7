# Tests and linters. Other makefiles add to them as prerequisites of test-all and lint-all.

SANITIZED := BUILD=build/asan STRICT=1 \
             CFLAGS='-O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'
NODE_TOOLS := tests/node_modules/.package-lock.json
# The tests mostly wait, so more run at once than there are cores.
NODE_TEST := LATCH_BINARY=$(CURDIR)/build/asan/latch node --test --test-reporter=spec \
             --test-concurrency=3
WITH_POSTGRES := node tests/support/with-postgres.mjs

# ONLY=base/json picks unit tests, and ONLY=holds end-to-end, browser or cluster tests, by their start.
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(filter tests/unit/$(ONLY)%,$(wildcard tests/unit/*/*_test.c)))
UNIT_SUPPORT := $(filter-out %_test.c,$(wildcard tests/unit/*/*.c))

.PHONY: test test-all test-unit test-e2e test-e2e-postgres test-browser test-cluster sanitized run-unit-tests \
        run-postgres-unit-tests
test:
	@deploy/install-packages.sh build test
	@$(MAKE) test-all

test-all: test-unit test-e2e test-e2e-postgres test-browser test-cluster

sanitized:
	@$(MAKE) $(JOBS) $(SANITIZED) all

test-unit:
	@$(MAKE) $(JOBS) --output-sync $(SANITIZED) run-unit-tests

test-e2e test-browser: test-%: sanitized $(NODE_TOOLS)
	$(NODE_TEST) $(wildcard tests/$*/$(ONLY)*.test.*)

# The end-to-end tests run on PostgreSQL too, but for those of SQLite's own files and of the system's
# clock, which a cluster does not follow, and those of what comes before any store: flags, logins,
# sockets, HTTP's framing, limits and memory, and the parsers of imports.
SQLITE_ONLY_E2E := disk http-downloads old-data clocks
STORELESS_E2E := asyncapi cli manual tokens providers provider-keys socket websocket limits headers \
                 http-server http-limits http-memory http-multipart import-files import-gltf odds
test-e2e-postgres: sanitized $(NODE_TOOLS)
	LATCH_TEST_STORE=postgres $(WITH_POSTGRES) env $(NODE_TEST) $(filter-out \
	    $(patsubst %,tests/e2e/%.test.mjs,$(SQLITE_ONLY_E2E) $(STORELESS_E2E)), \
	    $(wildcard tests/e2e/$(ONLY)*.test.mjs))

test-cluster: sanitized $(NODE_TOOLS)
	$(WITH_POSTGRES) env $(NODE_TEST) $(wildcard tests/cluster/$(ONLY)*.test.mjs)

# The store's tests run on both databases, but for those of SQLite's own files.
ON_BOTH_STORES := $(filter-out %/disk_test %/folder_test %/growth_test, \
                      $(filter $(BUILD)/tests/unit/store/%,$(UNIT_TESTS)))
ON_POSTGRES := $(ON_BOTH_STORES) $(filter $(BUILD)/tests/unit/postgres/%,$(UNIT_TESTS))

run-unit-tests: $(patsubst %,%.run,$(filter-out $(BUILD)/tests/unit/postgres/%,$(UNIT_TESTS))) \
                $(if $(ON_POSTGRES),run-postgres-unit-tests)
$(BUILD)/%_test.run: $(BUILD)/%_test
	@$<

run-postgres-unit-tests: $(ON_POSTGRES)
	@LATCH_TEST_STORE=postgres $(WITH_POSTGRES) \
	    sh -c 'for test; do $$test || failed=1; done; exit $${failed:-0}' - $^

.SECONDARY: $(UNIT_TESTS) $(UNIT_TESTS:%=%.o)
$(BUILD)/tests/%.o: CPPFLAGS += -Itests
$(BUILD)/%_test: $(BUILD)/%_test.o $(BUILD)/libsupport.a $(BUILD)/liblatch.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -lcmocka -o $@

$(BUILD)/libsupport.a: $(UNIT_SUPPORT:%.c=$(BUILD)/%.o)
	@mkdir -p $(@D) && rm -f $@ && $(AR) qcs $@ $^

$(NODE_TOOLS): tests/package-lock.json
	cd tests && npm ci --ignore-scripts --no-audit --no-fund

C_FILES := $(sort $(shell find service clients/c tests bench -name node_modules -prune -o -name '*.[ch]' -print))

.PHONY: lint lint-all lint-format lint-layers check-layers lint-tidy lint-biome lint-generator format
lint:
	@deploy/install-packages.sh build lint
	@$(MAKE) $(JOBS) --output-sync lint-all

lint-all: lint-format lint-layers lint-tidy lint-biome lint-generator

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-layers:
	@$(MAKE) BUILD=build/layers CFLAGS=-O0 check-layers

check-layers: $(SOURCES:%.c=$(BUILD)/%.o) $(MAIN:%.c=$(BUILD)/%.o)
	@node tests/lint/layers.mjs $(BUILD)

lint-tidy: $(patsubst %.c,build/tidy/%.ok,$(filter %.c,$(C_FILES)))
build/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES)) $(COMMAND_TABLES)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) -Itests > $@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint-biome: $(NODE_TOOLS)
	tests/node_modules/.bin/biome ci --error-on-warnings

lint-generator: $(NODE_TOOLS)
	tests/node_modules/.bin/tsc --project schema/generate

format: $(NODE_TOOLS)
	clang-format -i $(C_FILES)
	tests/node_modules/.bin/biome check --write
