# make test-simulator     runs of 16,000 steps under the sanitizers: six from SEED, and one with a
#                         fresh seed. Part of `make test`.
# make soak-simulator     ten million steps, optimised. They start from SEED.
# make simulate SEED=N    one run under the sanitizers, printing all that happens.
# make test-planted-bugs  shows the simulator catching each of planted-bugs.mjs. ONLY=walls picks some.
# A run that fails leaves its database in /dev/shm, as latch-simulator-*.
#
# make test-cluster-simulator, soak-cluster-simulator and simulate-cluster are the same for three
# nodes on PostgreSQL. A run is a minute of their time: the test has one, and the soak 100.

SIMULATOR := tests/simulator/simulator
CLUSTER_SIMULATOR := tests/simulator/cluster/simulator
CLUSTER_SOURCES := $(wildcard tests/simulator/cluster/*.c)
SEED ?= 1

.PHONY: test-simulator soak-simulator simulate sanitized-simulator test-planted-bugs
test-all: test-simulator

test-simulator: sanitized-simulator
	build/asan/$(SIMULATOR) tests/simulator $(SEED) 6
	@seed=$$(od -An -N4 -tu4 /dev/urandom | tr -d ' ') && \
	    echo "The fresh seed is $$seed. To repeat it: make simulate SEED=$$seed" && \
	    build/asan/$(SIMULATOR) tests/simulator $$seed 1 quiet

test-planted-bugs:
	@node tests/simulator/plant.mjs $(ONLY)

simulate: sanitized-simulator
	build/asan/$(SIMULATOR) tests/simulator $(SEED) 1 trace

# 400,000 steps to a part, and a part to each core.
soak-simulator:
	@$(MAKE) $(JOBS) --output-sync $(addprefix soak-simulator-from-,$(shell seq $(SEED) 25 $$(($(SEED) + 624))))

soak-simulator-from-%: $(BUILD)/$(SIMULATOR)
	@$< tests/simulator $* 25

sanitized-simulator:
	@$(MAKE) $(JOBS) $(SANITIZED) build/asan/$(SIMULATOR)

$(BUILD)/$(SIMULATOR): $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(CLUSTER_SOURCES), \
                           $(wildcard tests/simulator/*.c tests/simulator/*/*.c))) \
                       $(BUILD)/tests/unit/store/faulty_disk.o $(BUILD)/tests/unit/rules/receiver.o \
                       $(BUILD)/liblatch.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

.PHONY: test-cluster-simulator soak-cluster-simulator simulate-cluster sanitized-cluster-simulator
test-all: test-cluster-simulator
SIMULATE_CLUSTER = $(WITH_POSTGRES) $1/$(CLUSTER_SIMULATOR) tests/simulator/cluster/content.json

test-cluster-simulator: sanitized-cluster-simulator
	$(call SIMULATE_CLUSTER,build/asan) $(SEED) 1

simulate-cluster: sanitized-cluster-simulator
	$(call SIMULATE_CLUSTER,build/asan) $(SEED) 1 trace

soak-cluster-simulator: $(BUILD)/$(CLUSTER_SIMULATOR)
	$(call SIMULATE_CLUSTER,$(BUILD)) $(SEED) 100

sanitized-cluster-simulator:
	@$(MAKE) $(JOBS) $(SANITIZED) build/asan/$(CLUSTER_SIMULATOR)

$(BUILD)/$(CLUSTER_SIMULATOR): $(CLUSTER_SOURCES:%.c=$(BUILD)/%.o) \
                               $(patsubst %,$(BUILD)/tests/%.o,simulator/run simulator/census simulator/model/books \
                                   unit/store/faulty_link unit/store/postgres) \
                               $(BUILD)/liblatch.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@
