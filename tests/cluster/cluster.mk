# The TypeScript client as it was last released, which must play on a cluster unchanged. It comes
# from git's history, and in a copy of the source that has none its test says that it is skipped.

RELEASED_CLIENT := build/released-client/clients/typescript

test-cluster: client-typescript $(RELEASED_CLIENT)/dist/index.js
$(RELEASED_CLIENT)/dist/index.js: | $(NODE_TOOLS)
	@git cat-file -e $(RELEASE_COMMIT) 2>/dev/null || exit 0; \
	    mkdir -p build/released-client && \
	    git archive $(RELEASE_COMMIT) clients/typescript | tar -x -C build/released-client && \
	    tests/node_modules/.bin/tsc --project $(RELEASED_CLIENT)
