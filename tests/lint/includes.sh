#!/bin/sh
# Holds the includes in service/ to the layers that docs/architecture.md lists. That table is the
# only copy: a row is the folder, its job, and the folders that it may include besides base/.
set -eu
cd "$(dirname "$0")/../.."
status=0

complain() {
    [ -z "$2" ] || { printf '%s:\n%s\n' "$1" "$2" >&2 && status=1; }
}

for folder in service/*/; do
    layer=$(basename "$folder")
    row=$(grep "^| \`$layer/\` |" docs/architecture.md) ||
        { complain "Not in docs/architecture.md" "$folder" && continue; }
    allowed=$(echo "$row" | cut -d '|' -f 4 | tr -d , | xargs -n 1 | tr '\n' '|')
    [ "$allowed" != "any|" ] || continue
    complain "$layer/ may not include this" \
        "$(grep -n '^#include "' "$folder"*.[ch] | grep -vE "\"(${allowed}base|$layer)/" || true)"
done

only_in() {
    complain "$1 belongs in $2 alone" "$(grep -rnE "$3" service | grep -vE "^service/($2)/" || true)"
}
only_in SQLite store '^#include <sqlite3'
only_in Lua script '^#include <(lua|lauxlib)'
only_in libwebsockets game '^#include <libwebsockets'
only_in libmicrohttpd admin '^#include <microhttpd'
complain "Outside world/, only its two public headers may be included" \
    "$(grep -rn '^#include "world/' service | grep -vE '^service/world/|"world/(world|script_engine).h' || true)"
complain "world/ has no clock, file or socket" \
    "$(grep -n '^#include <' service/world/* | grep -vE '<(assert|math|std(bool|def|int|lib)|string).h>' || true)"
exit $status
