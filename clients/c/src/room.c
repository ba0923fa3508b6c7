/* The mirror of a room: its rules, its objects, and who is there. */
#include "client.h"

#include <math.h>

static const struct room *room_of(const struct latch_room *room) {
    return (const struct room *)room;
}

void latch_announce(struct latch_client *client, const struct room *room,
                    struct latch_event event) {
    event.player = latch_own_player(client);
    event.room = &room->api;
    latch_emit(client, event);
    EACH(link, &room->listeners) latch_tell(CONTAINER_OF(link, struct player, listener), event);
}

/* Bodies: the objects that are players. The server sends no `objects` as they move, only poses. */

static struct object *body_of(const struct room *room, const char *player) {
    const char *id = latch_map_get(&room->bodies, text_key(player));
    return id ? latch_map_get(&room->objects, text_key(id)) : NULL;
}

static void stand(struct object *body, struct latch_vec3 pos, struct latch_vec3 look) {
    const double deg_per_radian = 180 / 3.14159265358979323846;
    body->record->pos = pos;
    if (look.x != 0 || look.z != 0) body->record->yaw_deg = atan2(look.x, look.z) * deg_per_radian;
}

void latch_room_place_body(struct room *room, const char *player, struct latch_vec3 pos,
                           const struct latch_vec3 *look) {
    struct latch_vec3 direction = look ? *look : (struct latch_vec3){0};
    struct occupant *occupant = latch_map_get(&room->occupants, text_key(player));
    if (occupant) {
        occupant->body_pos = pos;
        occupant->body_look = direction;
        occupant->placed = true;
    }
    struct object *body = body_of(room, player);
    if (!body) return;
    stand(body, pos, direction);
    latch_handles_follow(body);
}

/* Objects. */

static void remove_object(struct latch_client *client, struct room *room, const char *id,
                          const char *cause, bool by_range) {
    struct object *object = latch_map_get(&room->objects, text_key(id));
    if (!object) return;
    const struct latch_object *record = object->record;
    if (record->player && body_of(room, record->player) == object)
        latch_map_remove(&client->heap, &room->bodies, text_key(record->player));
    latch_map_remove(&client->heap, &room->objects, text_key(id));
    latch_retire(&client->heap, record);
    latch_handles_touch(object);
    latch_announce(client, room,
                   (struct latch_event){.type = LATCH_EVENT_OBJECT_REMOVED,
                                        .object = record,
                                        .cause = cause,
                                        .by_range = by_range});
}

static struct object *add_object(struct latch_heap *heap, struct room *room, const char *id) {
    struct object *object = latch_allocate(heap, sizeof *object);
    if (!latch_map_put(heap, &room->objects, text_key(id), object)) return NULL;
    list_init(&object->handles);
    EACH(link, &room->waiting) {
        list_remove(link);
        latch_player_touch(CONTAINER_OF(link, struct player, waiting));
    }
    return object;
}

/* It is read again into a block of its own, so that it can be replaced alone. */
static void set_object(struct latch_client *client, struct room *room, struct latch_json json,
                       bool by_range) {
    struct latch_heap *heap = &client->heap;
    struct latch_object *record = latch_read_record(heap, &latch_object_layout, json);
    if (!record) return;
    struct object *object = latch_map_get(&room->objects, text_key(record->id));
    if (!object) object = add_object(heap, room, record->id);
    latch_retire(heap, object ? object->record : record);
    if (!object) return;
    object->record = record;
    if (record->player) {
        latch_map_put(heap, &room->bodies, text_key(record->player),
                      latch_duplicate(heap, record->id));
        const struct occupant *occupant = latch_map_get(&room->occupants, text_key(record->player));
        if (occupant && occupant->placed) stand(object, occupant->body_pos, occupant->body_look);
    }
    latch_handles_follow(object);
    latch_handles_touch(object);
    latch_announce(
        client, room,
        (struct latch_event){.type = LATCH_EVENT_OBJECT, .object = record, .by_range = by_range});
}

static void apply_objects(struct latch_client *client, struct room *room,
                          const struct latch_objects_message *message) {
    struct latch_heap *heap = &client->heap;
    struct latch_map causes = {0};
    for (size_t i = 0; i < message->causes_count; i++) {
        const struct latch_value *cause = &message->causes[i];
        if (cause->text)
            latch_map_put(heap, &causes, text_key(cause->name), latch_duplicate(heap, cause->text));
    }
    for (size_t i = 0; i < message->removed_count; i++) {
        const char *id = message->removed[i];
        remove_object(client, room, id, latch_map_get(&causes, text_key(id)), message->by_range);
    }
    latch_map_retire(heap, &causes);
    for (size_t i = 0; i < message->set_count; i++)
        set_object(client, room, message->set[i].json, message->by_range);
}

/* Occupants. */

static void retire_parts(struct latch_heap *heap, const struct latch_occupant *occupant) {
    latch_retire(heap, occupant->player);
    latch_retire(heap, occupant->name);
    latch_retire(heap, occupant->appearance);
    latch_retire(heap, occupant->use);
}

static void remove_occupant(struct latch_client *client, struct room *room, const char *id,
                            bool returning, bool by_range) {
    const struct occupant *occupant =
        latch_map_remove(&client->heap, &room->occupants, text_key(id));
    if (!occupant) return;
    retire_parts(&client->heap, &occupant->api);
    const struct object *body = returning ? NULL : body_of(room, id);
    if (body)
        remove_object(client, room, body->record->id, by_range ? "out_of_range" : "left", by_range);
    latch_announce(client, room,
                   (struct latch_event){.type = LATCH_EVENT_PLAYER_LEFT,
                                        .occupant = &occupant->api,
                                        .by_range = by_range});
}

static struct occupant *add_occupant(struct latch_heap *heap, struct room *room, const char *id) {
    char *copy = latch_duplicate(heap, id);
    struct occupant *occupant = latch_allocate(heap, sizeof *occupant);
    if (!latch_map_put(heap, &room->occupants, text_key(id), occupant)) {
        latch_free(heap, copy);
        return NULL;
    }
    occupant->api.player = copy;
    return occupant;
}

static void set_occupant(struct latch_client *client, struct room *room,
                         const struct latch_players_joined *joined, bool by_range) {
    struct latch_heap *heap = &client->heap;
    char *name = latch_duplicate(heap, joined->name);
    if (!name) return;
    struct occupant *known = latch_map_get(&room->occupants, text_key(joined->player));
    struct occupant *occupant = known ? known : add_occupant(heap, room, joined->player);
    latch_retire(heap, occupant ? occupant->api.name : name);
    if (!occupant) return;
    occupant->api.name = name;
    occupant->api.pos = joined->pos;
    occupant->api.look = joined->look;
    if (known || by_range) latch_room_place_body(room, joined->player, joined->pos, &joined->look);
    latch_announce(
        client, room,
        (struct latch_event){.type = known ? LATCH_EVENT_POSE : LATCH_EVENT_PLAYER_JOINED,
                             .occupant = &occupant->api,
                             .by_range = by_range && !known});
}

static void apply_players(struct latch_client *client, struct room *room,
                          const struct latch_players_message *message) {
    struct latch_heap *heap = &client->heap;
    struct latch_map returning = {0};
    for (size_t i = 0; message->left_count && i < message->joined_count; i++)
        latch_map_put(heap, &returning, text_key(message->joined[i].player),
                      latch_allocate(heap, 0));
    for (size_t i = 0; i < message->left_count; i++) {
        const char *id = message->left[i];
        remove_occupant(client, room, id, latch_map_get(&returning, text_key(id)) != NULL,
                        message->by_range);
    }
    latch_map_retire(heap, &returning);
    for (size_t i = 0; i < message->joined_count; i++)
        set_occupant(client, room, &message->joined[i], message->by_range);
}

static void apply_poses(struct latch_client *client, struct room *room,
                        const struct latch_poses_message *message) {
    for (size_t i = 0; i < message->poses_count; i++) {
        const struct latch_pose *pose = &message->poses[i];
        /* Poses may overtake the news that a player came. */
        struct latch_occupant *occupant = latch_map_get(&room->occupants, text_key(pose->player));
        if (!occupant) continue;
        occupant->pos = pose->pos;
        occupant->look = pose->look;
        latch_room_place_body(room, pose->player, pose->pos, &pose->look);
        latch_announce(client, room,
                       (struct latch_event){.type = LATCH_EVENT_POSE, .occupant = occupant});
    }
}

static bool apply_appearance(struct latch_client *client, struct room *room,
                             const struct latch_appearance_message *appearance) {
    struct latch_occupant *occupant = latch_map_get(&room->occupants, text_key(appearance->player));
    if (!occupant) return false;
    latch_retire(&client->heap, occupant->appearance);
    occupant->appearance = appearance;
    latch_announce(client, room,
                   (struct latch_event){.type = LATCH_EVENT_APPEARANCE, .occupant = occupant});
    return true;
}

static bool apply_use(struct latch_client *client, struct room *room,
                      const struct latch_message *message) {
    const struct latch_use_message *use = message->as.use;
    latch_announce(client, room, (struct latch_event){.type = LATCH_EVENT_USE, .message = message});
    struct latch_occupant *occupant = latch_map_get(&room->occupants, text_key(use->player));
    if (!occupant) return false;
    latch_retire(&client->heap, occupant->use);
    occupant->use = same_text(use->phase, LATCH_PHASE_FINISHED) ? NULL : use;
    return occupant->use != NULL;
}

/* The room. */

static bool keep(struct latch_client *client, struct room *room, const void **slot,
                 const void *block, enum latch_event_type type) {
    latch_retire(&client->heap, *slot);
    *slot = block;
    latch_announce(client, room, (struct latch_event){.type = type});
    return true;
}

bool latch_room_apply(struct latch_client *client, struct room *room,
                      const struct latch_message *message) {
    switch (message->type) {
    case LATCH_MESSAGE_RULES:
        room->api.rules = &message->as.rules->rules;
        return keep(client, room, &room->rules, message->as.any, LATCH_EVENT_RULES);
    case LATCH_MESSAGE_SOLIDS:
        room->api.solids = message->as.solids->solids;
        room->api.solids_count = message->as.solids->solids_count;
        return keep(client, room, &room->solids, message->as.any, LATCH_EVENT_SOLIDS);
    case LATCH_MESSAGE_VARS:
        room->api.vars = message->as.vars->vars;
        room->api.vars_count = message->as.vars->vars_count;
        return keep(client, room, &room->vars, message->as.any, LATCH_EVENT_VARS);
    case LATCH_MESSAGE_OBJECTS: apply_objects(client, room, message->as.objects); return false;
    case LATCH_MESSAGE_PLAYERS: apply_players(client, room, message->as.players); return false;
    case LATCH_MESSAGE_POSES: apply_poses(client, room, message->as.poses); return false;
    case LATCH_MESSAGE_APPEARANCE: return apply_appearance(client, room, message->as.appearance);
    case LATCH_MESSAGE_USE: return apply_use(client, room, message);
    default: return false;
    }
}

static void retire_contents(struct latch_heap *heap, const struct room *room) {
    for (size_t i = 0; i < room->objects.count; i++)
        latch_retire(heap, latch_object_at(&room->api, i));
    for (size_t i = 0; i < room->occupants.count; i++)
        retire_parts(heap, room->occupants.entries[i].value);
    latch_map_retire(heap, &room->objects);
    latch_map_retire(heap, &room->occupants);
    latch_map_retire(heap, &room->bodies);
    const void *messages[] = {room->snapshot, room->rules, room->solids, room->vars};
    for (size_t i = 0; i < COUNT_OF(messages); i++) latch_retire(heap, messages[i]);
}

void latch_room_forget(struct latch_client *client, struct room *room) {
    retire_contents(&client->heap, room);
    latch_map_remove(&client->heap, &client->rooms, text_key(room->api.id));
}

bool latch_room_start(struct latch_client *client, const struct latch_room_message *message,
                      struct player *newcomer) {
    struct room *before = latch_map_get(&client->rooms, text_key(message->room));
    struct room *room = latch_allocate(&client->heap, sizeof *room);
    if (!latch_map_put(&client->heap, &client->rooms, text_key(message->room), room)) return false;
    room->api = (struct latch_room){
        .id = message->room, .layout = message->layout, .rules = &message->rules};
    room->snapshot = message;
    list_init(&room->members);
    list_init(&room->listeners);
    list_init(&room->waiting);
    if (client->options.host)
        latch_announce(client, room, (struct latch_event){.type = LATCH_EVENT_ROOM});
    if (before) {
        EACH(link, &before->members)
            latch_player_enter(CONTAINER_OF(link, struct player, member), room);
        retire_contents(&client->heap, before);
    }
    if (newcomer) latch_player_enter(newcomer, room);
    return true;
}

const struct latch_room *latch_find_room(const struct latch_client *client, const char *id) {
    return latch_map_get(&client->rooms, text_key(id));
}

const struct latch_room *latch_room_at(const struct latch_client *client, size_t index) {
    return latch_map_at(&client->rooms, index);
}

static const struct latch_object *record_of(const struct object *object) {
    return object ? object->record : NULL;
}

const struct latch_object *latch_find_object(const struct latch_room *room, const char *id) {
    return room ? record_of(latch_map_get(&room_of(room)->objects, text_key(id))) : NULL;
}

const struct latch_object *latch_object_at(const struct latch_room *room, size_t index) {
    return room ? record_of(latch_map_at(&room_of(room)->objects, index)) : NULL;
}

const struct latch_object *latch_find_body(const struct latch_room *room, const char *player) {
    return room ? record_of(body_of(room_of(room), player)) : NULL;
}

const struct latch_occupant *latch_find_occupant(const struct latch_room *room,
                                                 const char *player) {
    return room ? latch_map_get(&room_of(room)->occupants, text_key(player)) : NULL;
}

const struct latch_occupant *latch_occupant_at(const struct latch_room *room, size_t index) {
    return room ? latch_map_at(&room_of(room)->occupants, index) : NULL;
}

bool latch_solid_blocks(const struct latch_solid *solid, const char *what) {
    return !solid->blocks || has_text(solid->blocks, solid->blocks_count, what);
}
