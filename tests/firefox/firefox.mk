# make test-firefox   walks the main pages in Debian's Firefox, and leaves screenshots in
# build/firefox/. It is a second large browser, so `make test` leaves this out.

FIREFOX_TOOLS := tests/firefox/node_modules/.package-lock.json

.PHONY: test-firefox
test-firefox: sanitized $(NODE_TOOLS) $(FIREFOX_TOOLS)
	@deploy/install-packages.sh firefox
	$(NODE_TEST) tests/firefox/walk.test.mjs

$(FIREFOX_TOOLS): tests/firefox/package-lock.json
	cd tests/firefox && npm ci --ignore-scripts --no-audit --no-fund
