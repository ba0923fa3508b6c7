# Installing, packaging, and the tests of both. Those tests install system packages that the rest
# of the project has no use for, so `make test` leaves them out.

PREFIX ?= /usr/local
DOC_DIR = $(DESTDIR)$(PREFIX)/share/doc/latch

.PHONY: run-cluster install uninstall deb test-image test-compose test-proxy test-debian13 test-metrics
run-cluster:
	@deploy/install-packages.sh build cluster
	@$(MAKE) $(JOBS) all
	@LATCH_BINARY=$(BUILD)/latch exec node deploy/cluster/run.mjs

install: $(BUILD)/latch $(ASYNCAPI)
	install -D -m 755 $< $(DESTDIR)$(PREFIX)/bin/latch
	@for file in README.md deploy/Caddyfile deploy/nginx.conf deploy/haproxy.cfg \
	    deploy/cluster/haproxy.cfg \
	    $$(find docs schema -type f ! -path 'schema/generate/*'); do \
	    install -D -m 644 $$file $(DOC_DIR)/$$file || exit; done
	install -m 644 $(ASYNCAPI) $(DOC_DIR)/schema/

uninstall:
	rm -rf $(DESTDIR)$(PREFIX)/bin/latch $(DOC_DIR)

deb:
	@deploy/install-packages.sh build deb
	@rm -rf build/deb
	@umask 022 && $(MAKE) install DESTDIR=build/deb PREFIX=/usr
	@umask 022 && deploy/debian/build.sh build/deb build $(VERSION)

test-image: $(NODE_TOOLS)
	tests/deploy/image.sh

test-compose: sanitized $(NODE_TOOLS)
	@deploy/install-packages.sh cluster
	$(NODE_TEST) tests/deploy/compose.test.mjs

test-proxy: sanitized $(NODE_TOOLS)
	@deploy/install-packages.sh test proxy
	$(NODE_TEST) tests/deploy/proxy.test.mjs

test-debian13:
	tests/deploy/in-debian.sh trixie sh -c \
	    'deploy/install-packages.sh build test && make --keep-going test-e2e test-browser'

test-metrics: sanitized $(NODE_TOOLS)
	$(NODE_TEST) tests/deploy/metrics.test.mjs
