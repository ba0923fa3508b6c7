/* What came earlier on a compact socket, from which its later messages are made whole. */
#include "decoder.h"

/* The messages whose list may be taken from the last of its type. */
enum list { LIST_VIEW, LIST_INVENTORY, LIST_CONTAINER, LIST_MENU, LIST_COUNT };
static const struct {
    const char *type, *member;
} lists[LIST_COUNT] = {
    [LIST_VIEW] = {"view", "near"},
    [LIST_INVENTORY] = {"inventory", "instances"},
    [LIST_CONTAINER] = {"container", "instances"},
    [LIST_MENU] = {"menu", "rows"},
};

/* One player's, under their `for_player`. */
struct last_lists {
    struct json_list *of[LIST_COUNT];
};

static const struct latch_json absent = {0};

/* A block with `head` bytes for the caller, and then a copy of the text, which `json` is set to. */
static void *with_copy(struct latch_heap *heap, size_t head, struct latch_json *json) {
    char *block = latch_allocate(heap, head + json->size);
    if (block && json->size) json->text = memcpy(block + head, json->text, json->size);
    return block;
}

static void keep_text(struct latch_heap *heap, struct latch_map *map, struct latch_key key,
                      struct latch_json json) {
    struct latch_json *kept = with_copy(heap, sizeof *kept, &json);
    if (kept) *kept = json;
    latch_map_put(heap, map, key, kept);
}

struct json_list *latch_json_list(struct latch_decoder *decoder, struct latch_json array,
                                  enum latch_json_type type) {
    if (!expect(decoder, array, LATCH_JSON_ARRAY)) return NULL;
    size_t count = 0;
    JSON_EACH(element, array) {
        if (!expect(decoder, element.value, type)) return NULL;
        count++;
    }
    struct json_list *list =
        with_copy(decoder->heap, sizeof *list + count * sizeof *list->at, &array);
    if (list)
        JSON_EACH(element, array) list->at[list->count++] = element.value;
    return list;
}

static bool read_uint(struct latch_json json, uint32_t *value) {
    double number = latch_json_number(json, -1);
    if (number < 0 || number > UINT32_MAX) return false;
    *value = (uint32_t)number;
    return *value == number;
}

static struct latch_key handle_key(const uint32_t *handle) {
    return (struct latch_key){handle, sizeof *handle};
}

/* Rooms, and their players and objects. */

struct known_room *latch_history_room(struct latch_decoder *decoder, uint32_t handle) {
    const struct latch_json *id = latch_map_get(&decoder->room_ids, handle_key(&handle));
    struct known_room *room = id ? latch_map_get(&decoder->rooms, json_key(*id)) : NULL;
    if (!room) refuse(decoder, "a room is unknown");
    return room && spend(decoder, room->id.size) ? room : NULL;
}

struct latch_json latch_history_player(struct latch_decoder *decoder, const struct known_room *room,
                                       uint32_t handle) {
    const struct latch_json *id = latch_map_get(&room->players, handle_key(&handle));
    if (!id) refuse(decoder, "a player is unknown");
    return id && spend(decoder, id->size) ? *id : absent;
}

static void forget_room(struct latch_decoder *decoder, struct known_room *room) {
    if (!room) return;
    latch_map_retire(decoder->heap, &room->players);
    latch_map_retire(decoder->heap, &room->objects);
    latch_map_retire(decoder->heap, &room->hosted);
    latch_map_remove(decoder->heap, &decoder->room_ids, handle_key(&room->handle));
    latch_map_remove(decoder->heap, &decoder->rooms, json_key(room->id));
}

static void start_room(struct latch_decoder *decoder, const struct envelope *message) {
    struct latch_heap *heap = decoder->heap;
    struct latch_json id = message->room;
    uint32_t handle;
    if (!id.size || !read_uint(latch_json_member(message->json, "handle"), &handle)) return;
    struct known_room *room = with_copy(heap, sizeof *room, &id);
    if (!room) return;
    *room = (struct known_room){.id = id, .handle = handle};

    struct known_room *before = latch_map_get(&decoder->rooms, json_key(id));
    if (before) {
        room->hosted = before->hosted;
        before->hosted = (struct latch_map){0};
        forget_room(decoder, before);
    }
    const struct latch_json *holder = latch_map_get(&decoder->room_ids, handle_key(&handle));
    if (holder) forget_room(decoder, latch_map_get(&decoder->rooms, json_key(*holder)));
    if (!latch_map_put(heap, &decoder->rooms, json_key(id), room))
        latch_map_retire(heap, &room->hosted);
    keep_text(heap, &decoder->room_ids, handle_key(&handle), id);
}

static void write_players(struct latch_decoder *decoder, struct known_room *room,
                          struct latch_json joined, struct latch_buffer *out) {
    JSON_EACH(player, joined) {
        if (!expect(decoder, player.value, LATCH_JSON_OBJECT)) return;
        struct latch_json id = latch_json_member(player.value, "player");
        uint32_t handle;
        if (room && id.size && read_uint(latch_json_member(player.value, "handle"), &handle))
            keep_text(decoder->heap, &room->players, handle_key(&handle), id);
        latch_write_all_but(out, player.value, "handle");
        latch_add_byte(out, '}');
    }
}

static bool has_member(struct latch_json object, struct latch_json name) {
    JSON_EACH(member, object)
        if (same_json(member.name, name)) return true;
    return false;
}

static void write_changed(struct latch_decoder *decoder, const struct latch_json *before,
                          struct latch_json changes, struct latch_buffer *out) {
    if (!before) refuse(decoder, "an object is unknown");
    if (!before || !spend(decoder, before->size)) return;
    latch_add_byte(out, '{');
    JSON_EACH(member, *before) {
        if (!spend(decoder, changes.size)) return;
        if (!has_member(changes, member.name)) latch_write_member(out, &member);
    }
    JSON_EACH(member, changes)
        if (latch_json_type_of(member.value) != LATCH_JSON_NULL ||
            latch_json_is(member.name, "state"))
            latch_write_member(out, &member);
    latch_add_byte(out, '}');
}

static void write_objects(struct latch_decoder *decoder, struct known_room *room,
                          struct latch_json set, struct latch_buffer *out) {
    JSON_EACH(object, set) {
        if (!expect(decoder, object.value, LATCH_JSON_OBJECT)) return;
        struct latch_key id = json_key(latch_json_member(object.value, "id"));
        latch_write_name(out, NULL);
        size_t start = out->size;
        if (latch_json_member(object.value, "interactable").size)
            latch_add(out, object.value.text, object.value.size);
        else
            write_changed(decoder, room ? latch_map_get(&room->objects, id) : NULL, object.value,
                          out);
        if (!is_decoding(decoder)) return;
        struct latch_json whole = {out->bytes + start, out->size - start};
        if (room) keep_text(decoder->heap, &room->objects, id, whole);
    }
}

static void remove_objects(struct latch_decoder *decoder, struct known_room *room,
                           struct latch_json removed) {
    if (!expect(decoder, removed, LATCH_JSON_ARRAY) || !room) return;
    JSON_EACH(id, removed) latch_map_remove(decoder->heap, &room->objects, json_key(id.value));
}

/* Each player's last lists. */

static struct latch_json recall(struct latch_decoder *decoder, struct latch_json player,
                                enum list which, uint64_t index) {
    const struct last_lists *last = latch_map_get(&decoder->lists, json_key(player));
    const struct json_list *list = last ? last->of[which] : NULL;
    if (list && index < list->count)
        return spend(decoder, list->at[index].size) ? list->at[index] : absent;
    refuse(decoder, "an element is unknown");
    return absent;
}

struct latch_json latch_history_view_entry(struct latch_decoder *decoder, struct latch_json player,
                                           size_t index) {
    return recall(decoder, player, LIST_VIEW, index);
}

static void keep_list(struct latch_decoder *decoder, struct latch_json player, enum list which,
                      struct latch_json array) {
    struct last_lists *last = latch_map_get(&decoder->lists, json_key(player));
    if (!last) {
        last = latch_allocate(decoder->heap, sizeof *last);
        if (!latch_map_put(decoder->heap, &decoder->lists, json_key(player), last)) return;
    }
    latch_free(decoder->heap, last->of[which]);
    last->of[which] = latch_json_list(decoder, array, LATCH_JSON_OBJECT);
}

static void free_lists(struct latch_heap *heap, const struct last_lists *last) {
    for (int i = 0; last && i < LIST_COUNT; i++) latch_free(heap, last->of[i]);
}

/* `run` is [first, count]. */
static void write_run(struct latch_decoder *decoder, struct latch_json player, enum list which,
                      struct latch_json run, struct latch_buffer *out) {
    struct latch_json_cursor cursor = latch_json_begin(run);
    uint32_t first = 0, count = 0;
    if (!latch_json_next(&cursor) || !read_uint(cursor.value, &first) ||
        !latch_json_next(&cursor) || !read_uint(cursor.value, &count) || latch_json_next(&cursor))
        refuse(decoder, "a run of elements is malformed");
    for (uint64_t taken = 0; taken < count && is_decoding(decoder); taken++)
        latch_write_json(out, NULL, recall(decoder, player, which, first + taken));
}

/* Whole messages. */

/* Copies the message up to the inside of a list, which it moves to the end. Returns that list. */
static struct latch_json open_list(struct latch_decoder *decoder, const struct envelope *message,
                                   const char *name, struct latch_buffer *out) {
    struct latch_json list = absent;
    latch_add_byte(out, '{');
    JSON_EACH(member, message->json) {
        if (latch_json_is(member.name, name))
            list = member.value;
        else
            latch_write_member(out, &member);
    }
    latch_write_open(out, name, '[');
    return expect(decoder, list, LATCH_JSON_ARRAY) ? list : absent;
}

static void write_with_list(struct latch_decoder *decoder, const struct envelope *message,
                            enum list which, struct latch_buffer *out) {
    struct latch_json list = open_list(decoder, message, lists[which].member, out);
    size_t start = out->size - 1;
    JSON_EACH(element, list) {
        if (which != LIST_VIEW && latch_json_type_of(element.value) == LATCH_JSON_ARRAY)
            write_run(decoder, message->for_player, which, element.value, out);
        else
            latch_write_json(out, NULL, element.value);
    }
    latch_add_text(out, "]}");
    if (!is_decoding(decoder)) return;
    keep_list(decoder, message->for_player, which,
              (struct latch_json){out->bytes + start, out->size - start - 1});
}

static void write_message(struct latch_decoder *decoder, const struct envelope *message,
                          struct known_room *room, struct latch_buffer *out) {
    for (int which = 0; which < LIST_COUNT; which++) {
        if (!latch_json_is(message->type, lists[which].type)) continue;
        write_with_list(decoder, message, (enum list)which, out);
        return;
    }
    if (latch_json_is(message->type, "room")) {
        latch_write_all_but(out, message->json, "handle");
        latch_add_byte(out, '}');
    } else if (latch_json_is(message->type, "players")) {
        write_players(decoder, room, open_list(decoder, message, "joined", out), out);
        latch_add_text(out, "]}");
    } else if (latch_json_is(message->type, "objects")) {
        remove_objects(decoder, room, latch_json_member(message->json, "removed"));
        write_objects(decoder, room, open_list(decoder, message, "set", out), out);
        latch_add_text(out, "]}");
    } else {
        latch_add(out, message->json.text, message->json.size);
    }
}

/* A host's player is in any room that they are told of, until they are told that they have left. */
static void follow_hosted(struct latch_decoder *decoder, const struct envelope *message,
                          struct known_room *room) {
    struct latch_heap *heap = decoder->heap;
    struct latch_key player = json_key(message->for_player);
    if (!latch_json_is(message->type, "left")) {
        if (room && !latch_map_get(&room->hosted, player))
            keep_text(heap, &room->hosted, player, absent);
        return;
    }
    if (!latch_json_is(latch_json_member(message->json, "cause"), "travel"))
        free_lists(heap, latch_map_remove(heap, &decoder->lists, player));
    if (room && latch_map_remove(heap, &room->hosted, player) && room->hosted.count == 0)
        forget_room(decoder, room);
}

void latch_history_complete(struct latch_decoder *decoder, const struct envelope *message,
                            struct latch_buffer *out) {
    if (latch_json_is(message->type, "room")) start_room(decoder, message);
    struct known_room *room = latch_map_get(&decoder->rooms, json_key(message->room));
    write_message(decoder, message, room, out);
    if (message->for_player.size) follow_hosted(decoder, message, room);
}

void latch_history_clear(struct latch_decoder *decoder) {
    while (decoder->rooms.count) forget_room(decoder, decoder->rooms.entries[0].value);
    for (size_t i = 0; i < decoder->lists.count; i++)
        free_lists(decoder->heap, decoder->lists.entries[i].value);
    latch_map_clear(decoder->heap, &decoder->rooms);
    latch_map_clear(decoder->heap, &decoder->room_ids);
    latch_map_clear(decoder->heap, &decoder->lists);
}
