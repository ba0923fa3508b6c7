#include "world/unfinished_uses.h"

#include "world/actions.h"
#include "world/change.h"
#include "world/journal.h"
#include "world/membership.h"
#include "world/scripts.h"
#include "world/timers.h"
#include "world/uses.h"
#include "json/writer.h"

static bool ending_does_something(struct world *world, const struct use *use) {
    const struct placed *placed = use->object->placed;
    return wiring_has(placed->on, use->committed ? "end:" : "cancel:", use->option->id) ||
           (use->acting_ms && script_defines(world, &placed->interactable->script, HOOK_FINISH));
}

void unfinished_use_note(struct world *world, const struct use *use) {
    struct room *room = use->object->room;
    if (!use->entity.exists || !ending_does_something(world, use)) {
        timer_cancel(world, room, TIMER_USE, use->id);
        return;
    }
    struct buffer progress = {0};
    struct writer writer = {.out = &progress};
    write_object(&writer, NULL);
    write_text(&writer, "option", use->option->id);
    write_text(&writer, "side", use->side);
    write_bool(&writer, "committed", use->committed);
    write_integer(&writer, "duration_ms", use_variant(use)->duration_ms);
    if (use->acting_ms) write_integer(&writer, "elapsed_ms", world->now_ms - use->acting_ms);
    write_object_end(&writer);
    timer_set_from(world, room,
                   &(struct timer_record){.kind = TIMER_USE,
                                          .name = use->id,
                                          .due_ms = world->now_ms,
                                          .actions = buffer_text(&progress),
                                          .object = use->object->id,
                                          .player = use->player->id});
    buffer_free(&progress);
}

/* The content may have lost the option by now, so it is made of what its ending needs. Downtime
 * does not count as time spent acting. */
static void end(struct world *world, const struct timer_record *note, struct player *player,
                struct object *object) {
    cJSON *progress = json_parse(note->actions, strlen(note->actions), NULL);
    struct option option = {.id = world_intern(world, json_text(progress, "option", "")),
                            .base.duration_ms = json_integer(progress, "duration_ms", 0)};
    struct use *use = entity_new(ENTITY_USE, note->name);
    use->player = player;
    use->object = object;
    use->option = &option;
    use->side = world_intern(world, json_text(progress, "side", NULL));
    use->committed = json_bool(progress, "committed", false);
    if (json_get(progress, "elapsed_ms"))
        use->acting_ms = world->now_ms - json_integer(progress, "elapsed_ms", 0);
    use->phase = PHASE_FINISHED;
    use->cause = "restart";
    cJSON_Delete(progress);
    use_run_ending(world, use);
    change_commit(world);
    entity_free(world, &use->entity);
}

void unfinished_use_end(struct world *world, struct room *room, const struct timer_record *note) {
    struct player *player = member_find(world, room, note->player);
    struct object *object = map_get(&room->objects, note->object);
    timer_cancel(world, room, TIMER_USE, note->name);
    if (player && object)
        end(world, note, player, object);
    else
        change_commit(world);
}
