/* A use lives in memory. One whose ending has wiring or a script leaves a note among its room's
 * timers, so that these still run, once, if the server stops first. Other uses cost no write. */
#include "world/play/play.h"
#include "json/writer.h"

static bool ending_does_something(struct world *world, const struct use *use) {
    if (!use->object) return false;
    const struct placed *placed = use->object->now.placed;
    return wiring_has(placed->on, use->now.committed ? "end:" : "cancel:", use->now.option->id) ||
           (use->now.acting_ms &&
            script_defines(world, &placed->interactable->script, HOOK_FINISH));
}

static void update_note(struct world *world, const struct use *use) {
    struct room *room = use->room;
    if (!use->now.exists || !ending_does_something(world, use)) {
        timer_cancel(world, room, TIMER_USE, use->id);
        return;
    }
    struct buffer progress = {0};
    struct writer writer = {.out = &progress};
    write_object(&writer, NULL);
    write_text(&writer, "option", use->now.option->id);
    write_text(&writer, "side", use->side);
    write_bool(&writer, "committed", use->now.committed);
    write_integer(&writer, "duration_ms", use_variant(use)->duration_ms);
    if (use->now.acting_ms)
        write_integer(&writer, "elapsed_ms", world->now_ms - use->now.acting_ms);
    write_object_end(&writer);
    timer_set_from(
        world, &room->entity,
        &(struct timer_record){.kind = TIMER_USE,
                               .name = use->id,
                               .due_ms = world->now_ms,
                               .actions = buffer_text(&progress),
                               .object = use->object->id,
                               .player = use->player->id,
                               .target = use->object->bearer ? use->object->bearer->id : NULL});
    buffer_free(&progress);
}

/* Only at the commit, so that a use that starts and finishes in one change leaves no note. */
void unfinished_uses_note(struct world *world) {
    for (size_t i = 0, count = world->journal.entries.count; i < count; i++) {
        struct journal_entry entry = world->journal.entries.at[i];
        if (entry.entity->kind != ENTITY_USE) continue;
        const struct use *use = (const struct use *)entry.entity;
        const struct use_state *now = &use->now, *before = entry.before;
        if (now->exists != before->exists || (now->exists && (now->committed != before->committed ||
                                                              now->acting_ms != before->acting_ms)))
            update_note(world, use);
    }
}

/* The content may have lost the option by now, so one is made of what the ending needs. Downtime
 * does not count as time spent acting. */
static void fire_ending(struct world *world, const struct timer_record *note, struct player *player,
                        struct object *object) {
    cJSON *progress = json_parse(note->actions, strlen(note->actions), NULL);
    struct option *option = SCRATCH(world, struct option, 1);
    option->id = definitions_intern(world, json_text(progress, "option", ""));
    option->base.duration_ms = json_integer(progress, "duration_ms", 0);
    struct use *use = entity_new(ENTITY_USE, note->name);
    use->player = player;
    use->object = object;
    use->room = object->room;
    use->side = definitions_intern(world, json_text(progress, "side", NULL));
    EDIT(world, use, next) {
        next->option = option;
        next->committed = json_bool(progress, "committed", false);
        if (json_get(progress, "elapsed_ms"))
            next->acting_ms = world->now_ms - json_integer(progress, "elapsed_ms", 0);
        next->phase = PHASE_FINISHED;
        next->cause = "restart";
    }
    cJSON_Delete(progress);
    use_fire_ending(world, use);
}

void unfinished_use_end(struct world *world, struct room *room, const struct timer_record *note) {
    struct player *player = room_find_player(world, room, note->player);
    struct player *bearer = room_find_player(world, room, note->target);
    struct object *object = bearer ? bearer->object : map_get(&room->objects, note->object);
    timer_cancel(world, room, TIMER_USE, note->name);
    if (player && object) fire_ending(world, note, player, object);
}
