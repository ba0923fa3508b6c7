# make bench         measures Latch and its peers, and writes build/bench.json and build/bench.svg
#                    ONLY=FIGURE or FIGURE.SUBJECT picks a part, and ROUNDS=1 makes it shorter
# make bench-cost    counts the instructions of a press, a view, a quiet tick, bags, spoilage,
#                    menus and crowds. ONLY=rooms, items, menus, crowds-16 or crowds-500 picks a part
# make bench-store   times the store, a server's start and a player's history, at two sizes of database
# make bench-logins  times the check of each kind of token, on the game's thread and off it
# make bench-import  measures the time and memory of importing large sheets and workbooks
# make bench-maps    measures how smoothly a map of 5,000 objects pans, in Chromium
# make bench-cluster measures the CPU time of a cluster's nodes and of PostgreSQL
# None is in CI. See docs/performance.md.

LOAD := $(BUILD)/bench/load/load
COUNTERS := $(addprefix $(BUILD)/bench/,cost item_cost menu_cost crowd_cost)
FLOOR := $(BUILD)/bench/floor
# The last release, which is measured beside this tree.
RELEASE_COMMIT := 54d9b3bd94d94cb631b4b9399999abdc31673161
RELEASE := build/release/build/latch
PEERS := bench/node_modules/.package-lock.json

.PHONY: bench bench-cost bench-store bench-logins bench-import bench-maps bench-cluster
bench:
	@deploy/install-packages.sh build bench
	@$(MAKE) $(JOBS) all $(LOAD) $(FLOOR) $(BUILD)/bench/store $(RELEASE) $(PEERS)
	node bench/bench.mjs $(ONLY)

bench-cost:
	@deploy/install-packages.sh build bench
	@$(MAKE) $(JOBS) $(COUNTERS)
	node bench/cost.mjs $(ONLY)

bench-store: $(BUILD)/bench/store $(BUILD)/bench/history $(BUILD)/latch
	@for players in 10000 100000; do \
	    rm -rf $(BUILD)/bench-store && $< $$players $(BUILD)/bench-store $(BUILD)/latch || exit; \
	done
	@rm -rf $(BUILD)/bench-store && $< 10000 $(BUILD)/bench-store --index-cost
	@for entries in 100000 10000000; do \
	    rm -rf $(BUILD)/bench-store && $(BUILD)/bench/history $$entries $(BUILD)/bench-store || exit; \
	done; rm -rf $(BUILD)/bench-store

bench-logins: $(BUILD)/bench/logins $(NODE_TOOLS)
	node bench/logins.mjs $<

bench-import: $(BUILD)/latch $(NODE_TOOLS)
	node bench/import.mjs

bench-maps: $(BUILD)/latch $(NODE_TOOLS)
	LATCH_BINARY=$< node bench/maps.mjs

bench-cluster: $(NODE_TOOLS)
	@deploy/install-packages.sh build cluster
	@$(MAKE) $(JOBS) all $(LOAD)
	LATCH_BINARY=$(BUILD)/latch node bench/cluster.mjs $(LOAD) $(ONLY)

$(COUNTERS): %: %.o $(BUILD)/bench/counting.o $(BUILD)/liblatch.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

$(BUILD)/bench/store: LDFLAGS += -Wl,--wrap=batched_index_update
$(FLOOR) $(BUILD)/bench/store $(BUILD)/bench/history $(BUILD)/bench/logins: %: %.o $(BUILD)/liblatch.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

$(LOAD): $(patsubst %.c,$(BUILD)/%.o,$(wildcard bench/load/*.c)) $(BUILD)/liblatch.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

# It is built without its web pages, which no measure asks for.
$(RELEASE):
	@git cat-file -e $(RELEASE_COMMIT) || \
	    { echo "The release is built from git's history: use a full clone." >&2; exit 1; }
	rm -rf build/release && mkdir -p build/release
	git archive $(RELEASE_COMMIT) Makefile migrations schema service | tar -x -C build/release
	$(MAKE) -C build/release BUILD=build all

# The one install script that is run compiles SQLite.
$(PEERS): bench/package-lock.json
	cd bench && npm ci --ignore-scripts --no-audit --no-fund
	cd bench && npm_config_build_from_source=true npm rebuild better-sqlite3 || { rm $(CURDIR)/$@; exit 1; }
