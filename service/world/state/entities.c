/* Making and freeing entities. */
#include "world/state/state.h"

#define MEMORY_LAYOUT(type, name)                                                                  \
    { sizeof(struct type##_state), offsetof(struct type, name) }

static const struct memory_layout {
    size_t state_size, name_offset;
} layouts[ENTITY_KIND_COUNT] = {
    [ENTITY_ROOM] = MEMORY_LAYOUT(room, id),
    [ENTITY_PLAYER] = MEMORY_LAYOUT(player, id),
    [ENTITY_OBJECT] = MEMORY_LAYOUT(object, id),
    [ENTITY_INSTANCE] = MEMORY_LAYOUT(instance, id),
    [ENTITY_FACT] = MEMORY_LAYOUT(fact, name),
    [ENTITY_TIMER] = MEMORY_LAYOUT(timer, key),
    [ENTITY_USE] = MEMORY_LAYOUT(use, id),
    [ENTITY_STORE] = MEMORY_LAYOUT(shared_store, address),
};

size_t entity_state_size(enum entity_kind kind) {
    return layouts[kind].state_size;
}

void *entity_new(enum entity_kind kind, const char *name) {
    size_t offset = layouts[kind].name_offset, size = strlen(name) + 1;
    struct entity *entity = mem_alloc(offset + MAX(size, sizeof(void *)));
    entity->kind = kind;
    memcpy((char *)entity + offset, name, size);
    return entity;
}

struct player *player_new(const char *id) {
    struct player *player = entity_new(ENTITY_PLAYER, id);
    struct player_state *state = entity_state(&player->entity);
    state->selected = NO_SLOT;
    state->look.z = 1;
    player->name = player->id;
    player->prompt_budget.for_prompts = true;
    return player;
}

struct shared_store *store_add(struct world *world, const char *address) {
    struct shared_store *store = entity_new(ENTITY_STORE, address);
    *(bool *)entity_state(&store->entity) = true;
    store->kind = catalogue_store(world->catalogue, store_name_of(address).kind);
    store->used_ms = world->now_ms;
    map_put(&world->stores, store->address, store);
    return store;
}

void player_rename(struct player *player, const char *name) {
    if (text_equal(name, player->name)) return;
    if (player->name != player->id) free((void *)player->name);
    player->name = text_equal(name, player->id) ? player->id : mem_text(name);
}

struct object *object_new(struct room *room, const char *id, enum origin origin,
                          const char *added_by) {
    struct object *object = entity_new(ENTITY_OBJECT, id);
    object->room = room;
    object->origin = origin;
    object->added_by = mem_text(added_by);
    return object;
}

/* Others in the same change may still point at the old block, so it goes with the scratch memory.
 */
static void *replace_block(struct world *world, void *old, size_t size) {
    if (old) VEC_PUSH(world->replaced_blocks, old);
    return size ? mem_alloc(size) : NULL;
}

static void own_vars(struct world *world, struct instance *instance) {
    var_list *vars = &((struct instance_state *)entity_state(&instance->entity))->traits.vars;
    if (!vars->count || vars->at == instance->own_vars) return;
    instance->own_vars = replace_block(world, instance->own_vars, vars_size(*vars));
    *vars = vars_copy_to(instance->own_vars, *vars);
}

static void own_text(struct world *world, const char **text, char **own) {
    if (*text == *own) return;
    size_t size = *text ? strlen(*text) + 1 : 0;
    *own = replace_block(world, *own, size);
    if (size) *text = memcpy(*own, *text, size);
}

void entity_own_strings(struct world *world, struct entity *entity) {
    void *state = entity_state(entity);
    if (entity->kind == ENTITY_INSTANCE) own_vars(world, (struct instance *)entity);
    if (entity->kind == ENTITY_FACT)
        own_text(world, &((struct fact_state *)state)->text, &((struct fact *)entity)->own_text);
    if (entity->kind == ENTITY_PLAYER)
        own_text(world, &((struct player_state *)state)->travel.room,
                 &((struct player *)entity)->own_travel_room);
}

void menu_free(struct menu *menu) {
    if (!menu) return;
    VEC_FREE(menu->reads.entities);
    VEC_FREE(menu->sent_rows);
    free(menu);
}

static void free_instances(struct world *world, struct instance *instance) {
    for (struct instance *next; instance; instance = next) {
        next = instance->next;
        entity_free(world, &instance->entity);
    }
}

static void free_instances_and_facts(struct world *world, struct entity *owner) {
    for (struct holder holder = {owner}; holder_next(&holder);)
        free_instances(world, *holder_list(&holder));
    for (struct fact *fact = *facts_of(owner), *next; fact; fact = next) {
        next = fact->next;
        entity_free(world, &fact->entity);
    }
}

static void release_room(struct world *world, struct room *room) {
    cells_free(room);
    MAP_EACH(struct object, object, &room->objects) entity_free(world, &object->entity);
    MAP_EACH(struct timer, timer, &room->timers) entity_free(world, &timer->entity);
    free_instances_and_facts(world, &room->entity);
    alarm_set(world, &room->tick, ALARM_TICK, NEVER_MS);
    map_free(&room->objects);
    map_free(&room->timers);
    usage_free(room);
    grid_free(&room->layout_grid);
    bvh_free(&room->spawned_tree);
    bvh_free(&room->dropped_tree);
    grid_free(&room->blocker_grid);
    VEC_FREE(room->player_objects);
    VEC_FREE(room->players);
    VEC_FREE(room->spare_numbers);
    VEC_FREE(room->menu_players);
    free(room->owner);
    free(room->elsewhere);
}

static void release_player(struct world *world, struct player *player) {
    free_instances_and_facts(world, &player->entity);
    if (player->use) entity_free(world, &player->use->entity);
    for (struct timer *timer = player->timers, *next; timer; timer = next) {
        next = timer->next;
        entity_free(world, &timer->entity);
    }
    alarm_set(world, &player->clock, ALARM_CLOCK, NEVER_MS);
    VEC_FREE(player->character.effects);
    buffer_free(&player->prompt_cache);
    VEC_FREE(player->sent_near);
    VEC_FREE(player->sent_carried);
    if (player->interest) VEC_FREE(player->interest->viewed);
    free(player->interest);
    menu_free(player->menu);
    EACH(struct shared_store *, store, player->stores_read) VEC_DISCARD((*store)->readers, player);
    VEC_FREE(player->stores_read);
    if (player->waits) VEC_DISCARD(world->waiting_players, player);
    if (player->now.travel.layout) VEC_DISCARD(world->travellers, player);
    free(player->own_travel_room);
    free(player->login);
    player_rename(player, player->id);
}

static void release_object(struct world *world, struct object *object) {
    free_instances_and_facts(world, &object->entity);
    definitions_release_spawned(world, object->spawned);
    free(object->added_by);
}

static void release_instance(struct world *world, struct instance *instance) {
    free_instances(world, instance->contents);
    alarm_set(world, &instance->alarm, ALARM_SPOIL, NEVER_MS);
    free(instance->own_vars);
}

static void release_timer(struct world *world, struct timer *timer) {
    alarm_set(world, &timer->alarm, ALARM_TIMER, NEVER_MS);
    free(timer->actions);
    free(timer->object);
    free(timer->player);
    free(timer->target);
    free(timer->instance);
    free(timer->added_by);
    free(timer->params);
}

static void release_use(struct world *world, struct use *use) {
    alarm_set(world, &use->alarm, ALARM_USE, NEVER_MS);
    if (use->now.exists && use->now.store) use->now.store->open_count--;
    snippet_free(use->scripted);
    cJSON_Delete(use->params);
    free((void *)use->item_request.instance);
    free((void *)use->item_request.target);
    free((void *)use->item_request.object);
    for (int side = 0; use->trade && side < 2; side++) offer_free(&use->trade->offers[side]);
    free(use->trade);
    VEC_FREE(use->sent_contents);
}

void store_empty(struct world *world, struct shared_store *store) {
    free_instances_and_facts(world, &store->entity);
    store->contents = store->mail = NULL;
    store->facts = NULL;
}

static void release_store(struct world *world, struct shared_store *store) {
    store_empty(world, store);
    EACH(struct player *, reader, store->readers) VEC_DISCARD((*reader)->stores_read, store);
    VEC_FREE(store->readers);
    free(store->forwarded_to);
}

void entity_free(struct world *world, struct entity *entity) {
    switch (entity->kind) {
    case ENTITY_ROOM: release_room(world, (struct room *)entity); break;
    case ENTITY_PLAYER: release_player(world, (struct player *)entity); break;
    case ENTITY_OBJECT: release_object(world, (struct object *)entity); break;
    case ENTITY_INSTANCE: release_instance(world, (struct instance *)entity); break;
    case ENTITY_TIMER: release_timer(world, (struct timer *)entity); break;
    case ENTITY_FACT:
        alarm_set(world, &((struct fact *)entity)->alarm, ALARM_FACT, NEVER_MS);
        free(((struct fact *)entity)->own_text);
        break;
    case ENTITY_USE: release_use(world, (struct use *)entity); break;
    case ENTITY_STORE: release_store(world, (struct shared_store *)entity); break;
    default: break;
    }
    free(entity);
}
