# make bench         measures Latch and its peers, and writes build/bench.json and build/bench.svg
# make bench-cost    counts the instructions of a press, a view and a quiet tick
# make bench-store   times the store, and a server's start, at two sizes of database
# None is in CI. See docs/performance.md.

LOAD := $(BUILD)/tests/bench/load/load
PEERS := tests/bench/node_modules/.package-lock.json

.PHONY: bench bench-cost bench-store
bench:
	@deploy/install-packages.sh build bench
	@$(MAKE) $(JOBS) all $(LOAD) $(BUILD)/tests/bench/store $(PEERS)
	node tests/bench/bench.mjs $(ONLY)

bench-cost:
	@deploy/install-packages.sh build bench
	@$(MAKE) $(JOBS) $(BUILD)/tests/bench/cost
	node tests/bench/cost.mjs

bench-store: $(BUILD)/tests/bench/store $(BUILD)/latch
	@for players in 10000 100000; do \
	    rm -rf $(BUILD)/bench-store && $< $$players $(BUILD)/bench-store $(BUILD)/latch || exit; \
	done; rm -rf $(BUILD)/bench-store

$(BUILD)/tests/bench/cost $(BUILD)/tests/bench/store: %: %.o $(BUILD)/liblatch.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

$(LOAD): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/bench/load/*.c)) $(BUILD)/liblatch.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

# The one install script that is run compiles SQLite.
$(PEERS): tests/bench/package-lock.json
	cd tests/bench && npm ci --ignore-scripts --no-audit --no-fund
	cd tests/bench && npm_config_build_from_source=true npm rebuild better-sqlite3 || { rm $(CURDIR)/$@; exit 1; }
