# The admin and the playground, bundled into build/web/.

WEB_BUNDLE := build/web/.bundled
WEB_MODULES := web/node_modules/.package-lock.json
WEB_API_TYPES := build/generated/openapi.d.ts
WEB_SOURCES := web/build.mjs web/tsconfig.json $(wildcard schema/*.json) \
               $(shell find web/src $(wildcard clients/typescript/src) -type f)

$(WEB_MODULES): web/package-lock.json | check-node
	cd web && npm ci --ignore-scripts --no-audit --no-fund

$(WEB_API_TYPES): schema/openapi.json schema/protocol.schema.json $(WEB_MODULES)
	@echo "  TYPES $@"
	@web/node_modules/.bin/openapi-typescript $< --output $@ --array-length \
	    --default-non-nullable=false --empty-objects-unknown > /dev/null

$(WEB_BUNDLE): $(WEB_SOURCES) $(WEB_MODULES) $(WEB_API_TYPES)
	@echo "  BUNDLE web"
	@node web/build.mjs
	@touch $@

.PHONY: web lint-web
web: $(WEB_BUNDLE)

lint-all: lint-web
lint-web: $(WEB_MODULES) $(WEB_API_TYPES)
	web/node_modules/.bin/tsc -p web
