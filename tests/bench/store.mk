# make bench-store   measures the store, and a server's start, at two sizes of database. Not in CI.

.PHONY: bench-store
bench-store: $(BUILD)/tests/bench/store $(BUILD)/latch
	@for players in 10000 100000; do \
	    rm -rf $(BUILD)/bench-store && $< $$players $(BUILD)/bench-store $(BUILD)/latch || exit; \
	done; rm -rf $(BUILD)/bench-store

$(BUILD)/tests/bench/store: $(BUILD)/tests/bench/store.o $(BUILD)/liblatch.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@
