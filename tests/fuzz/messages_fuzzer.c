/* The input is a client's frame, played in the station. Three fields that the server ignores steer
 * the session: `as` (0 and 1 are players, 2 a host), `wait_ms` and `restart`. Since minted ids
 * cannot be guessed, a number for an `instance` or `object` picks one that was lately heard of.
 * A `body` is the id of the player whose object is meant, and a `version` of 0 is the latest. */
#include "base/assets.h"
#include "content/pack.h"
#include "fuzz/fuzz.h"
#include "fuzz/session.h"
#include "protocol/moves.h"

enum { MESSAGES_MAX = 64, WAIT_MS_MAX = 40000 };

static const cJSON *messages_in(const cJSON *frame) {
    const cJSON *batch = json_get(frame, "type") ? NULL : json_get(frame, "messages");
    return cJSON_IsArray(batch) ? json_first(batch) : frame;
}

/* Whatever the short cut for moves takes, the decoder must take too, and read alike. */
static void compare_short_cut(const char *text, size_t size, const cJSON *frame,
                              enum sender sender) {
    struct plain_moves moves = {0};
    struct buffer id = {0};
    const cJSON *message = messages_in(frame);
    size_t count = plain_moves_scan(&moves, text, size, sender) ? moves.list.count : 0;
    for (size_t i = 0; i < count; i++, message = message->next) {
        struct decoded_message request;
        struct refusal refusal;
        assert(message && decode_message(message, sender, &id, &request, &refusal));
        struct vec3 quick = moves.list.at[i].pos, full = request.command.pos;
        assert(fabs(quick.x - full.x) + fabs(quick.y - full.y) + fabs(quick.z - full.z) < 1e-6);
    }
    buffer_free(&id);
    plain_moves_free(&moves);
}

static void resolve(cJSON *message, const char *key, const char *heard_type, const char *list) {
    const cJSON *known = json_get(session_heard(heard_type), list);
    int64_t index = json_integer(message, key, -1);
    if (index < 0 || !json_first(known)) return;
    const cJSON *chosen = cJSON_GetArrayItem(known, (int)(index % cJSON_GetArraySize(known)));
    cJSON_ReplaceItemInObjectCaseSensitive(message, key,
                                           cJSON_CreateString(json_text(chosen, "id", "")));
}

static void resolve_dealings(cJSON *message) {
    JSON_EACH(offered, json_get(message, "items"))
        resolve((cJSON *)offered, "instance", "inventory", "instances");
    resolve(json_get(message, "params"), "instance", "inventory", "instances");
    const char *body = session_body_of(json_text(message, "body", ""));
    if (body) cJSON_AddStringToObject(message, "object", body);
    const cJSON *latest = json_get(session_heard("trade"), "version");
    if (latest && json_integer(message, "version", -1) == 0)
        cJSON_ReplaceItemInObjectCaseSensitive(message, "version", cJSON_Duplicate(latest, false));
}

static void play(const cJSON *original) {
    cJSON *message = cJSON_Duplicate(original, true);
    if (json_integer(message, "instance", 0) % 2)
        resolve(message, "instance", "container", "instances");
    resolve(message, "instance", "inventory", "instances");
    resolve(json_get(message, "to"), "instance", "inventory", "instances");
    resolve(message, "object", "objects", "set");
    resolve_dealings(message);
    session_say((uint64_t)json_integer(message, "as", 0) % SPEAKER_COUNT, message);
    session_wait(MIN(json_integer(message, "wait_ms", 0), WAIT_MS_MAX));
    if (json_bool(message, "restart", false)) session_restart();
    cJSON_Delete(message);
}

/* With a bag, an item that has variables and spoils, a table, and dealings.json. */
static cJSON *load_station(void) {
    const struct asset *file = asset_find("schema/examples/station.json");
    cJSON *station = json_parse(file->bytes, file->size, NULL), *items = json_get(station, "items");
    json_add(items, NULL, cJSON_Parse("{\"id\": \"pouch\", \"slots\": 2}"));
    json_add(items, NULL,
             cJSON_Parse("{\"id\": \"berry\", \"stack\": 5, \"spoil\": {\"after_ms\": 5000},"
                         " \"vars\": {\"grade\": 1, \"picker\": \"\"}, \"show\": [\"grade\"]}"));
    json_add(station, "tables",
             cJSON_Parse(
                 "[{\"id\": \"junk\", \"rows\": [{\"item\": \"berry\"}, {\"item\": \"pouch\"}]}]"));
    struct buffer dealings = {0};
    if (!buffer_add_file(&dealings, "tests/fuzz/dealings.json")) abort();
    pack_merge_taking(station, json_parse(buffer_text(&dealings), dealings.size, NULL));
    buffer_free(&dealings);
    return station;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static cJSON *station;
    if (!station) station = load_station();

    cJSON *frame = json_parse((const char *)bytes, size, NULL);
    compare_short_cut((const char *)bytes, size, frame, SENDER_PLAYER);
    compare_short_cut((const char *)bytes, size, frame, SENDER_HOST);
    if (frame && session_begin(station)) {
        const cJSON *message = messages_in(frame);
        for (int i = 0; message && i < MESSAGES_MAX; i++, message = message->next) play(message);
        session_end();
    }
    cJSON_Delete(frame);
    return 0;
}
