# The client libraries. Their message types are generated and committed, so that each can be used
# as it stands.

.PHONY: client-types lint-client-types lint-client-typescript
lint-all: lint-client-types lint-client-typescript

client-types: $(NODE_TOOLS)
	node clients/generate/main.mjs
	node clients/generate/unity-meta.mjs

lint-client-types: $(NODE_TOOLS)
	node clients/generate/main.mjs --check
	node clients/generate/unity-meta.mjs --check

lint-client-typescript: $(NODE_TOOLS)
	tests/node_modules/.bin/tsc --noEmit --project clients/typescript

.PHONY: test-client-typescript test-client-csharp client-typescript client-csharp
# The C# tests need the .NET SDK, which Debian lacks, so CI runs them and `make test` does not.
test-all: test-client-typescript

client-typescript: $(NODE_TOOLS)
	tests/node_modules/.bin/tsc --project clients/typescript

# What clients/scenarios/run.mjs needs, besides a server. Its proxy reads frames with this library.
.PHONY: client-scenarios
client-scenarios: client-typescript

test-client-typescript: sanitized client-typescript
	$(NODE_TEST) $(wildcard tests/clients/typescript/*.test.mjs)

DOTNET_BUILD := clients/dotnet.sh build --configfile tests/clients/csharp/nuget.config \
                --artifacts-path build/csharp --disable-build-servers --verbosity quiet -warnaserror
client-csharp:
	$(DOTNET_BUILD) tests/clients/csharp
	$(DOTNET_BUILD) clients/csharp --configuration WebGL
	cp build/csharp/bin/Scenarios/debug/Scenarios.dll build/csharp/bin/Latch/webgl/

build/webgl_bridge.so: tests/clients/csharp/webgl/bridge.c
	@mkdir -p $(@D) && $(CC) -shared -fPIC -O1 -Wall -Wextra -Werror $< -o $@

test-client-csharp: sanitized client-csharp client-typescript build/webgl_bridge.so
	@deploy/install-packages.sh mono
	$(NODE_TEST) $(wildcard tests/clients/csharp/*.test.mjs)
