# The C client. A game builds it with clients/c/CMakeLists.txt; these rules are for `latch` and tests.

# Standard C and nothing else, since it must build with any engine's compiler.
$(CLIENT_OBJECTS): LANGUAGE := -std=c11 -pedantic -Wconversion -Iclients/c/include

C_CLIENT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/clients/c/*_test.c))
C_CLIENT_DRIVER := $(BUILD)/tests/clients/c/driver
# A locale whose decimal point is a comma.
COMMA_LOCALE := build/locales/de_DE

.PHONY: test-client-c run-client-c-tests
test-all: test-client-c

test-client-c: sanitized client-scenarios
	@$(MAKE) $(JOBS) --output-sync $(SANITIZED) run-client-c-tests
	C_DRIVER=build/asan/tests/clients/c/driver $(NODE_TEST) $(wildcard tests/clients/c/*.test.mjs)

run-client-c-tests: $(C_CLIENT_TESTS:%=%.run) $(C_CLIENT_DRIVER)

.SECONDARY: $(C_CLIENT_TESTS:%=%.o)
$(C_CLIENT_TESTS): %: %.o $(BUILD)/tests/clients/c/game.o $(CLIENT_OBJECTS) | $(COMMA_LOCALE)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -lcmocka -lcjson -lm -o $@

$(C_CLIENT_DRIVER): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/clients/c/driver*.c)) $(CLIENT_OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -lwebsockets -lcjson -lm -o $@

$(COMMA_LOCALE):
	@mkdir -p $(@D) && localedef -i de_DE -f ISO-8859-15 $@
