#include "model/traits.h"

#include "base/hash.h"

bool traits_equal(struct traits a, struct traits b) {
#define AND_SAME(type, name) &&a.name == b.name
    return vars_equal(a.vars, b.vars) TRAITS(AND_SAME);
}

uint64_t traits_hash(uint64_t seed, struct traits traits) {
#define AS_WORD(type, name) (uint64_t) traits.name,
    const uint64_t words[] = {TRAITS(AS_WORD)};
    for (size_t i = sizeof words / sizeof *words; i-- > 0;) seed = hash_integer(seed, words[i]);
    return vars_hash(seed, traits.vars);
}
