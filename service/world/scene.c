#include "world/scene.h"

#include "base/hash.h"
#include "base/text.h"
#include "world/objects.h"
#include "world/tell.h"

enum { FAULT_REPEAT_MS = 10000 };

struct scene scene_of_player(struct world *world, struct player *player, const char *cause,
                             struct refusal *refusal) {
    struct scene scene = scene_of_room(world, player->room, cause, refusal);
    scene.player = scene.initiator = player;
    scene.budget = &player->budget;
    scene.actor = scene.billed = player->id;
    return scene;
}

struct scene scene_of_room(struct world *world, struct room *room, const char *cause,
                           struct refusal *refusal) {
    return (struct scene){.world = world,
                          .room = room,
                          .budget = room ? &room->budget : NULL,
                          .cause = cause,
                          .refusal = refusal};
}

struct scene scene_of_use(struct world *world, struct use *use, struct refusal *refusal) {
    struct scene scene = scene_of_player(world, use->player, "interact", refusal);
    scene.object = use->object;
    scene.use = use;
    scene.option = use->option->id;
    scene.side = use->side;
    return scene;
}

#define FORMAT_INTO(message, format)                                                               \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        text_vformat(message, sizeof(message), format, arguments);                                 \
        va_end(arguments);                                                                         \
    } while (0)

bool deny(const struct scene *scene, enum reason reason, const char *format, ...) {
    struct refusal *refusal = scene->refusal;
    refusal->reason = reason;
    refusal->message[0] = refusal->reason_tag[0] = '\0';
    refusal->detail_count = 0;
    if (!scene->terse) FORMAT_INTO(refusal->message, format);
    return false;
}

bool misfit(const struct scene *scene, enum reason reason, const char *format, ...) {
    char message[sizeof scene->refusal->message];
    FORMAT_INTO(message, format);
    return scene->requested ? deny(scene, reason, "%s", message) : fault(scene, "%s", message);
}

bool fault(const struct scene *scene, const char *format, ...) {
    char message[sizeof scene->refusal->message];
    FORMAT_INTO(message, format);
    return script_fault(scene, NULL, 0, message);
}

/* A broken option is met by every view of it, many times a second. */
static bool reported_lately(struct world *world, const struct event *event) {
    uint64_t hash = hash_text(hash_text(0, event->room), event->fault.object);
    hash = hash_text(hash_text(hash, event->fault.option), event->fault.message);
    hash = hash_integer(hash, (uint64_t)world->catalogue->revision);
    struct recent_fault *recent = &world->recent_faults[hash % RECENT_FAULTS];
    if (recent->hash == hash && world->now_ms - recent->at_ms < FAULT_REPEAT_MS) return true;
    *recent = (struct recent_fault){hash, world->now_ms};
    return false;
}

bool script_fault(const struct scene *scene, const char *script, int line, const char *message) {
    const struct object *object = scene->use ? scene->use->object : scene->object;
    struct event event = {
        .type = EVENT_FAULT,
        .room = scene->room ? scene->room->id : NULL,
        .player = scene->player ? scene->player->id : NULL,
        .fault = {object ? object->id : NULL, scene->option, script, line, message},
    };
    if (!reported_lately(scene->world, &event))
        tell(scene->world, AUDIENCE_OBSERVERS, scene->room, scene->player, &event);
    if (!script || !scene->trusted) return deny(scene, REASON_CONTENT_ERROR, "%s", message);
    if (line)
        deny(scene, REASON_CONTENT_ERROR, "Script '%s', line %d: %s", script, line, message);
    else
        deny(scene, REASON_CONTENT_ERROR, "Script '%s': %s", script, message);
    refusal_add_text(scene->refusal, "script", script);
    if (line) refusal_add_number(scene->refusal, "line", line);
    return false;
}

/* An object that was spawned under a fresh id still answers to the one that it was authored with.
 */
static bool answers_to(const struct object *object, const char *id) {
    return text_equal(object->id, id) || (object->placed && text_equal(object->placed->id, id));
}

struct object *scene_object(const struct scene *scene, const char *id) {
    if (!id) return scene->object;
    for (const struct brood *brood = scene->brood; brood; brood = brood->older)
        if (object_here(brood->object) && answers_to(brood->object, id)) return brood->object;
    if (scene->object && answers_to(scene->object, id)) return scene->object;
    if (!scene->room) return NULL;
    struct object *object = object_find(scene->room, id);
    if (!object || object->placed->stack.item) scene->room->read_afar |= AFAR_ITEMS;
    return object;
}

bool no_such_object(const struct scene *scene, const char *id) {
    if (!id && scene->unaimed)
        return deny(scene, REASON_NO_OBJECT, "That item needs an object as its target.");
    if (!id) return misfit(scene, REASON_NO_OBJECT, "No object is named, and none is in use.");
    return misfit(scene, REASON_NO_OBJECT, "There is no object '%s' in this room.", id);
}
