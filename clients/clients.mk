# The client libraries. Their message types are generated and committed, so that each can be used
# as it stands.

.PHONY: client-types lint-client-types lint-client-typescript
lint-all: lint-client-types lint-client-typescript

client-types: $(NODE_TOOLS)
	node clients/generate/main.mjs

lint-client-types: $(NODE_TOOLS)
	node clients/generate/main.mjs --check

lint-client-typescript: $(NODE_TOOLS)
	tests/node_modules/.bin/tsc --noEmit --project clients/typescript
