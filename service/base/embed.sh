#!/bin/sh
# Prints the C source that embeds the given files, as declared in assets.h.
set -eu
files=$(printf '%s\n' "$@" | LC_ALL=C sort)

echo '#include "base/assets.h"'
n=0
for file in $files; do
    printf '__asm__(".pushsection .rodata\\nasset_%d: .incbin \\"%s\\"\\n.byte 0\\n.popsection");\n' $n "$file"
    echo "extern const char asset_$n[]; /* $(cksum <"$file") */"
    n=$((n + 1))
done

echo 'const struct asset assets[] = {'
n=0
for file in $files; do
    echo "    {\"${file#build/}\", asset_$n, $(wc -c <"$file")},"
    n=$((n + 1))
done
echo '};'
echo "const size_t asset_count = $n;"
