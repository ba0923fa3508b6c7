/* Traits: what tells two units of one item apart. Units share a stack only if theirs are equal.
 *
 * They are the variables that content declares, and those that are built in, of which TRAITS is
 * the one list. The struct, its equality and hash, the store's columns, the JSON
 * of an instance and a script's `ctx` are all made from it. To add a trait, add a row here, a
 * column of the same name in a new migration, and a property to `instance` in
 * schema/protocol.schema.json. tests/unit/store/traits_test.c fails until the three agree. */
#pragma once

#include "model/vars.h"

/* Calls TRAIT(type, name) for each. A type is int or bool; any other does not compile. */
#define TRAITS(TRAIT)                                                                              \
    TRAIT(int, charges)    /* Uses left, or CHARGES_UNLIMITED. */                                  \
    TRAIT(bool, activated) /* It is switched on, like a lit torch. */

struct traits {
#define TRAIT_MEMBER(type, name) type name;
    TRAITS(TRAIT_MEMBER)
#undef TRAIT_MEMBER
    var_list vars; /* In order of name. */
};

bool traits_equal(struct traits a, struct traits b);
/* Chains like the functions of base/hash.h. A new trait changes it, so it must not be saved. */
uint64_t traits_hash(uint64_t seed, struct traits traits);
