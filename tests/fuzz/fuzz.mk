# make fuzz   runs each fuzzer for FUZZ_SECONDS, side by side. ONLY=tiled picks one. Not in CI.
#
# Inputs gather in build/fuzz/corpus/. One that fails is kept in build/fuzz/findings/, and the
# fuzzer repeats it when given that file: build/fuzz/tests/fuzz/import_fuzzer FILE.

FUZZ_SECONDS ?= 600
FUZZED := STRICT=1 CC=clang BUILD=build/fuzz CFLAGS='-O1 -g -fno-sanitize-recover=all \
          -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow'
FUZZ_IMPORTS := $(addprefix fuzz-,sheet workbook tiled tmx ldtk gltf zip)
FUZZ_OTHERS := $(addprefix fuzz-,messages moves content tokens multipart client)
FUZZ_RUNS := $(filter fuzz-$(ONLY)%,$(FUZZ_OTHERS) $(FUZZ_IMPORTS))
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*_fuzzer.c))

.PHONY: fuzz fuzzers $(FUZZ_RUNS)
fuzz:
	@deploy/install-packages.sh build fuzz
	@$(MAKE) $(JOBS) $(FUZZED) fuzzers $(NODE_TOOLS)
	@node tests/fuzz/seeds.mjs build/fuzz/corpus
	@$(MAKE) --jobs --keep-going --output-sync $(FUZZED) $(FUZZ_RUNS)

fuzzers: $(FUZZERS)
$(FUZZERS): %: %.o $(addprefix $(BUILD)/,tests/fuzz/mutator.o tests/fuzz/session.o \
                                          tests/unit/import/zips.o tests/clients/c/game.o \
                                          liblatch.a)
	@$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(LDLIBS) -o $@

$(FUZZ_OTHERS): fuzz-%: $(BUILD)/tests/fuzz/%_fuzzer
$(FUZZ_IMPORTS): $(BUILD)/tests/fuzz/import_fuzzer
$(FUZZ_RUNS): fuzz-%:
	@mkdir -p $(BUILD)/findings
	@$^ $(BUILD)/corpus/$* -max_total_time=$(FUZZ_SECONDS) -max_len=32768 -timeout=60 \
	    -artifact_prefix=$(BUILD)/findings/$*- 2> $(BUILD)/$*.log || \
	    { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log), $$(grep -o 'cov: [0-9]*' $(BUILD)/$*.log | tail -n 1)"
