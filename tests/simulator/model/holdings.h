/* The saved instances as a tree: what is in each holder, and what is in that. It is made from the
 * records alone, and again from the disk at each restart. */
#pragma once

#include "model/record.h"

typedef VEC(const struct instance_record *) stack_list;

void holdings_enter(const struct instance_record *instance, bool exists);
void holdings_clear(void);

/* NULL if there is none. It, and each list below, lasts until the next record. */
const struct instance_record *holdings_find(const char *id);
/* What lies directly in a player's slots or stash, in the store or mailbox of an address, or (given
 * `object`) in a room's container or on its ground. */
const stack_list *holdings_in(enum place_type type, const char *owner, const char *object);
/* These two take what this file gave out. The second has the instance itself too. */
const stack_list *holdings_inside(const struct instance_record *bag);
const stack_list *holdings_beside(const struct instance_record *instance);
/* The instance that it is directly inside, or NULL. */
const struct instance_record *holdings_bag_of(const struct instance_record *instance);

/* Fails unless it and its contents hang together. Only between changes. */
void holdings_check(const char *id);
