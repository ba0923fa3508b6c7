# make        builds build/latch
# make run    installs what is missing, builds, and serves the demo
# make run-cluster   the same for three nodes on PostgreSQL, behind HAProxy
# make test   installs what is missing, and runs every test
# make lint   checks format, lint and types

VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O3 -flto=auto -fno-plt -g -D_FORTIFY_SOURCE=2 -fstack-protector-strong
MAKEFLAGS += --no-print-directory
JOBS := -j$(shell nproc)

# Each with the least version that it is tested on, which is Debian 12's.
LEAST_VERSIONS := libwebsockets/4.1 libuv/1.44 libmicrohttpd/0.9.75 sqlite3/3.40 libcjson/1.7.15 \
                  libsodium/1.0.18 lua5.4/5.4 zlib/1.2 libzstd/1.5 libcurl/7.88 libcrypto/3.0 \
                  expat/2.5 libzip/1.7 libpq/15
LIBRARIES := $(patsubst %/,%,$(dir $(LEAST_VERSIONS)))
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla \
            -Wno-missing-field-initializers $(if $(STRICT),-Werror)
LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null))
LANGUAGE := -std=c11 -D_GNU_SOURCE -DLATCH_VERSION='"$(VERSION)"' -Iservice -Ibuild \
            -Iclients/c/include $(LIBRARY_CFLAGS)
LDLIBS := $(shell pkg-config --libs $(LIBRARIES) 2>/dev/null) -lcsv -lunistring -lm -pthread

MAIN := service/cli/main.c
SOURCES := $(filter-out $(MAIN),$(sort $(shell find service -name '*.c')))
# `latch bots` plays through the C client.
CLIENT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(sort $(shell find clients/c/src -name '*.c')))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(CLIENT_OBJECTS) $(BUILD)/assets.o
# Made from the protocol's schema, once for every BUILD.
COMMAND_TABLES := $(patsubst %,build/generated/command_%.inc,types members offsets specs)
ASYNCAPI := build/schema/asyncapi.json
EMBEDDED := $(filter-out schema/wire-vectors.json, \
                $(wildcard schema/*.json schema/examples/*.json migrations/*.sql \
                           migrations/postgres/*.sql)) $(ASYNCAPI)

.PHONY: all run clean reference check-libraries check-node
.DELETE_ON_ERROR:
all: $(BUILD)/latch

run:
	@deploy/install-packages.sh build
	@$(MAKE) $(JOBS) all
	$(BUILD)/latch serve --demo

# The parts of docs/content.md and schema/openapi.json that follow from the content schema.
reference:
	node schema/generate/reference.mjs

clean:
	rm -rf build

$(BUILD)/latch: $(MAIN:%.c=$(BUILD)/%.o) $(BUILD)/liblatch.a
	@echo "  LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

$(BUILD)/liblatch.a: $(OBJECTS)
	@rm -f $@ && $(AR) qcs $@ $^

check-libraries:
	@pkg-config --print-errors --short-errors --exists '$(subst /, >= ,$(LEAST_VERSIONS))' || { \
	    echo 'Latch needs $(subst /,>=,$(LEAST_VERSIONS)).' \
	        'On Debian 12 or later, run deploy/install-packages.sh build.' >&2; exit 1; }

check-node:
	@node -e 'process.exit(parseInt(process.versions.node) < 18 ? 1 : 0)' || \
	    { echo "Building Latch needs Node.js 18 or later, with npm." >&2; exit 1; }

$(COMMAND_TABLES) $(ASYNCAPI): schema/protocol.schema.json $(wildcard schema/generate/*.mjs) | check-node
	@echo "  GEN $@"
	@node schema/generate/main.mjs $@

$(BUILD)/%.o: %.c | check-libraries $(COMMAND_TABLES)
	@mkdir -p $(@D) && echo "  CC $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# Sets WEB_BUNDLE, a stamp that is newer than everything in build/web/.
-include web/web.mk

$(BUILD)/assets.c: service/base/embed.sh $(EMBEDDED) $(WEB_BUNDLE)
	@mkdir -p $(@D)
	@$< $(EMBEDDED) $(if $(WEB_BUNDLE),$$(find build/web -type f ! -name '.*')) > $@

$(BUILD)/assets.o: $(BUILD)/assets.c
	@$(CC) $(LANGUAGE) -c $< -o $@

-include tests/tests.mk $(wildcard tests/*/*.mk bench/*.mk clients/*.mk deploy/*.mk)
-include $(shell find $(addprefix $(BUILD)/,service clients tests bench) -name '*.d' 2>/dev/null)
