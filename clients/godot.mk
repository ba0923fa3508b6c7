# The Godot addon's tests run in the real engine, so CI runs them and `make test` does not.

GODOT := tests/clients/godot/godot.sh

.PHONY: godot client-godot test-client-godot

# Fetches the engine, unless it is on PATH or in the cache.
godot:
	@$(GODOT) --version

# A project of the addon, the demo and the tests' scripts. The import registers their classes.
client-godot: godot
	@rm -rf build/godot && mkdir -p build/godot
	@cp -r clients/godot/addons clients/godot/demo tests/clients/godot/scripts \
	    tests/clients/godot/project.godot build/godot
	@XDG_CONFIG_HOME=$(CURDIR)/build/godot/.home XDG_DATA_HOME=$(CURDIR)/build/godot/.home \
	    $(GODOT) --headless --quiet --path build/godot --import

test-client-godot: sanitized client-godot client-typescript
	$(NODE_TEST) $(wildcard tests/clients/godot/$(ONLY)*.test.mjs)
