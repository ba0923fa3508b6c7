# The admin and the playground, bundled into build/web/.

WEB_BUNDLE := build/web/.bundled
WEB_MODULES := web/node_modules/.package-lock.json
WEB_SOURCES := web/build.mjs web/tsconfig.json $(wildcard schema/*.json) \
               $(shell find web/src $(wildcard clients/typescript/src) -type f)

$(WEB_MODULES): web/package-lock.json | check-node
	cd web && npm ci --ignore-scripts --no-audit --no-fund

$(WEB_BUNDLE): $(WEB_SOURCES) $(WEB_MODULES)
	@echo "  BUNDLE web"
	@node web/build.mjs
	@touch $@

.PHONY: web lint-web
web: $(WEB_BUNDLE)

lint-all: lint-web
lint-web: $(WEB_MODULES)
	web/node_modules/.bin/tsc -p web
