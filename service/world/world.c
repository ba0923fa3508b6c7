/* The functions of world.h that change the world. Each begins a change, has the folders below make
 * its edits, and commits it. */
#include "world/commands.h"
#include "world/commit.h"
#include "world/publish/publish.h"

static bool refuse_loading(struct refusal *refusal) {
    return refuse(refusal, REASON_LOADING, "Something that this needs is being loaded.");
}

/* False if what was put off for the request's player or room has still to wait, and so has it. */
static bool catch_up_first(struct world *world, const struct world_request *request) {
    const struct context *context = &request->context;
    if (!context->room || !context->room->put_off_count) return true;
    /* A read also reports on an `act` that has committed, which must not be made again. */
    enum command_type type = request->command->type;
    if (type == COMMAND_READ_PLAYER || type == COMMAND_READ_ROOM) return true;
    timer_actions_catch_up(world, context->room, context->player);
    return commit_change(world) || refuse_loading(context->refusal);
}

/* The command is one change: all of it commits, or none. */
static void run_request(struct world *world, struct world_request *request) {
    struct refusal *refusal = &request->result->refusal;
    if (!commands_run(request)) {
        commit_abandon(world);
        if (commit_must_wait(world)) refuse_loading(refusal);
    } else if (commit_change(world)) {
        refusal->reason = REASON_NONE;
        commands_report(request);
    } else {
        refuse_loading(refusal);
    }
}

void world_run(struct world *world, struct player *player, const struct command *command,
               bool from_host, struct result *result) {
    commit_begin(world);
    struct world_request request = {
        context_for_player(world, player, command_specs[command->type].name, &result->refusal),
        command, result, from_host};
    request.context.trusted = from_host || command->type == COMMAND_ACT;
    if (command->type == COMMAND_ACT && command->actor) request.context.actor = command->actor;
    if (command->type != COMMAND_MOVE) world->requester = player;
    if (!catch_up_first(world, &request)) return;
    struct vec3 pos = player->now.pos, look = player->now.look;
    double credit_ms = player->credit_ms;
    int64_t credit_at_ms = player->credit_at_ms;
    run_request(world, &request);
    if (result->refusal.reason == REASON_LOADING) {
        /* A move passes the journal by, and must enter its zones when it is made again. */
        journal_bypass_for_move(world, player, pos, look);
        player->credit_ms = credit_ms;
        player->credit_at_ms = credit_at_ms;
    } else if (command->type != COMMAND_MOVE || command->reply_id) {
        /* A move that wants no reply can wait for the tick. */
        view_emit(world, player, false);
        if (player->menu) menu_emit(world, player);
    }
}

/* Each player's leaving is a change of its own. False if one has to wait. */
static bool delete_room(struct world *world, struct room *room, const char *cause,
                        const char *actor) {
    while (room->players.count) {
        membership_leave(world, room->players.at[0], LEAVE_ROOM_DELETED);
        if (!commit_change(world)) return false;
    }
    struct context context = context_for_room(world, room, cause, NULL);
    context.actor = actor;
    room_erase(&context);
    commit_change(world);
    room_forget(world, room);
    world->listener->room_ended(world->listener, room->handle);
    return true;
}

void world_run_on_room(struct world *world, struct room *room, const struct command *command,
                       struct result *result) {
    commit_begin(world);
    struct world_request request = {context_for_room(world, room, "admin", &result->refusal),
                                    command, result};
    request.context.actor = command->actor;
    request.context.trusted = true;
    if (!catch_up_first(world, &request)) return;
    if (!room->now.exists)
        refuse(&result->refusal, REASON_UNKNOWN_ROOM, "There is no room '%s'.", room->id);
    else if (command->type != COMMAND_DELETE_ROOM)
        run_request(world, &request);
    else if (!delete_room(world, room, "delete_room", command->actor))
        refuse_loading(&result->refusal);
}

void world_run_on_store(struct world *world, struct shared_store *store,
                        const struct command *command, struct result *result) {
    commit_begin(world);
    struct world_request request = {context_for_store(world, store, "admin", &result->refusal),
                                    command, result};
    request.context.actor = command->actor;
    request.context.trusted = true;
    if (!store->kind && !store->contents && !store->facts)
        refuse(&result->refusal, REASON_NOT_FOUND, "There is no store '%s' in the rules.",
               store_name_of(store->address).kind);
    else
        run_request(world, &request);
}

static void clock_turned(struct world *world, struct player *player) {
    invalidate_view(world, player);
    if (player->menu && player->menu->reads.clock) invalidate_menu(world, player);
}

/* An empty room outlasts a timer that came due first, however long that waits for a store. */
static bool is_early_expiry(const struct alarm *alarm) {
    const struct timer *expiry = CONTAINER_OF(alarm, struct timer, alarm);
    if (alarm->kind != ALARM_TIMER || expiry->kind != TIMER_EXPIRE) return false;
    MAP_EACH(const struct timer, timer, &expiry->room->timers)
        if (timer->alarm.waits) return true;
    return false;
}

static void run_alarm(struct world *world, struct alarm *alarm) {
    if (is_early_expiry(alarm)) {
        waiting_add_alarm(world, alarm);
        return;
    }
    commit_begin(world);
    world->journal.gives_up = alarm->wait_count >= LOADS_PER_CHANGE_MAX;
    uint16_t wait_count = alarm->wait_count;
    alarm->wait_count = 0;
    switch (alarm->kind) {
    case ALARM_FACT:
        journal_set_exists(world, &CONTAINER_OF(alarm, struct fact, alarm)->entity, false);
        break;
    case ALARM_USE: use_advance(world, CONTAINER_OF(alarm, struct use, alarm)); break;
    case ALARM_TIMER: {
        struct timer *timer = CONTAINER_OF(alarm, struct timer, alarm);
        due_timer_run(world, timer);
        if (timer->kind == TIMER_EXPIRE) delete_room(world, timer->room, "expire", NULL);
        break;
    }
    case ALARM_SPOIL: spoilage_run(world, CONTAINER_OF(alarm, struct instance, alarm)); break;
    case ALARM_CLOCK: clock_turned(world, CONTAINER_OF(alarm, struct player, clock)); break;
    case ALARM_TICK: tick_invalidate_views(world, CONTAINER_OF(alarm, struct room, tick)); break;
    }
    if (!commit_change(world)) {
        alarm->wait_count = wait_count + world->journal.met_new_store;
        waiting_add_alarm(world, alarm);
    }
    if (alarm->kind == ALARM_TICK) tick_emit(world, CONTAINER_OF(alarm, struct room, tick));
}

void world_set_clock(struct world *world, int64_t now_ms) {
    world->now_ms = MAX(world->now_ms, now_ms);
}

void world_advance(struct world *world, int64_t now_ms) {
    world_set_clock(world, now_ms);
    struct deadline *due;
    for (int i = 0; i < ALARMS_PER_PASS_MAX && (due = heap_pop_due(&world->alarms, world->now_ms));
         i++)
        run_alarm(world, CONTAINER_OF(due, struct alarm, deadline));
}

void world_resume(struct world *world) {
    commit_begin(world);
    EACH(struct alarm *, at, world->waiting_alarms) {
        (*at)->waits = false;
        alarm_set(world, *at, (*at)->kind, world->now_ms);
    }
    EACH(struct player *, at, world->waiting_players) {
        struct player *player = *at;
        player->waits = false;
        invalidate_view(world, player);
        invalidate_menu(world, player);
        VEC_PUSH(world->unsettled, player);
    }
    world->waiting_alarms.count = world->waiting_players.count = 0;
    commit_change(world);
}

uint64_t world_new_serial(struct world *world) {
    return ++world->serial;
}

void world_swap_catalogue(struct world *world, const struct catalogue *catalogue) {
    commit_begin(world);
    bool additions_edited = reconcile_begin_swap(world, catalogue);
    MAP_EACH(struct room, room, &world->rooms) {
        if (!room->now.exists) continue;
        world->journal.cannot_wait = true;
        reconcile_edited_room(world, room, additions_edited);
        /* What follows from it may be in a room that still has the old content, so that waits. */
        commit_without_follow_ups(world);
        interest_follow_rules(world, room);
        scratch_reset(world);
    }
    world->journal.cannot_wait = true;
    reconcile_roomless_players(world);
    MAP_EACH(struct shared_store, store, &world->stores) reconcile_store(world, store);
    commit_change(world);
    scratch_reset(world);
    definitions_end_swap(world);
}

static void resume_room(struct world *world, struct room *room, const struct records *records) {
    /* After a restart nobody has a timer, so each gets the whole of `rejoin_ms`. */
    EACH(struct player *, player, room->players) {
        membership_number_player(*player);
        membership_await_rejoin(world, *player);
        if ((*player)->now.travel.layout)
            world->listener->travel_begun(world->listener, (*player)->handle);
    }
    world->journal.cannot_wait = true;
    reconcile_loaded_room(world, room);
    commit_change(world);
    interest_follow_rules(world, room);
    EACH(const struct record, record, records->list) {
        if (record->kind != RECORD_TIMER || record->timer.kind != TIMER_USE) continue;
        world->journal.cannot_wait = true;
        unfinished_use_end(world, room, &record->timer);
        commit_change(world);
    }
}

static void resume_player(struct world *world, struct player *player) {
    if (player->now.travel.layout) world->listener->travel_begun(world->listener, player->handle);
    reconcile_player(world, player);
}

/* Makes what was just loaded final, and returns the instances that may have spoilt meanwhile. */
static instance_vec finish_loading(struct world *world) {
    instance_vec spoiling = {0};
    EACH(const struct journal_entry, entry, world->journal.entries) {
        struct instance *instance = (struct instance *)entry->entity;
        if (entry->entity->kind == ENTITY_INSTANCE && instance->now.spoils_ms)
            VEC_PUSH(spoiling, instance);
    }
    commit_loaded(world);
    return spoiling;
}

/* Alarms would do this too, but perhaps not before the request that the load is for. They still do
 * it for any that has to wait. */
static void spoil_overdue(struct world *world, instance_vec spoiling) {
    commit_change(world);
    EACH(struct instance *, instance, spoiling) {
        spoilage_run(world, *instance);
        commit_change(world);
    }
    VEC_FREE(spoiling);
}

void world_load(struct world *world, const struct records *records) {
    commit_begin(world);
    struct room *room = load_records(world, records);
    instance_vec spoiling = finish_loading(world);
    if (room)
        resume_room(world, room, records);
    else
        resume_player(world, map_get(&world->players, records->list.at->player.id));
    spoil_overdue(world, spoiling);
}

struct shared_store *world_load_store(struct world *world, const char *address,
                                      const struct records *records) {
    commit_begin(world);
    struct shared_store *store = map_get(&world->stores, address);
    if (!store) store = store_add(world, address);
    store_empty(world, store);
    free(store->forwarded_to);
    store->forwarded_to = NULL;
    store->is_copy = false;
    store->used_ms = world->now_ms;
    store->unloadable = !records;
    if (records) load_store_records(world, records);
    instance_vec spoiling = finish_loading(world);
    reconcile_store(world, store);
    spoil_overdue(world, spoiling);
    return store;
}

bool world_make_room(struct world *world, struct room *room, const struct room_order *order,
                     struct refusal *refusal) {
    commit_begin(world);
    world->journal.first_id -= order->id_is_new;
    if (!room_make(world, room, order, refusal)) return false;
    if (!commit_change(world)) {
        room_forget(world, room);
        return refuse_loading(refusal);
    }
    interest_follow_rules(world, room);
    return true;
}

void world_log_in(struct world *world, struct player *player, const char *name, bool guest) {
    commit_begin(world);
    membership_create_player(world, player, guest);
    EDIT(world, player, next) next->seen_ms = world->now_ms;
    player->sent_carried.count = 0; /* A new connection has no list that the next could refer to. */
    bool renamed = name && !text_equal(name, player->name);
    if (renamed) player_rename(player, name);
    commit_without_events(world); /* Joining a room will send the player what they have. */
    if (!renamed || !player->object) return;
    invalidate_object(world, player->object, STALE_FOR_ALL, PART_ALL);
    invalidate_room_views(world, player->now.room);
    invalidate_menus(world, player->now.room, &player->entity, NULL);
    commit_change(world);
}

bool world_enter(struct world *world, struct player *player, struct room *room,
                 enum arrival arrival, struct refusal *refusal) {
    commit_begin(world);
    if (player->now.room == room) return true;
    if (!membership_admits(world, room, player, arrival, refusal)) return false;
    struct travel travel = player->now.travel;
    if (player->now.room) {
        membership_leave(world, player, arrival == ARRIVAL_TRAVEL ? LEAVE_TRAVEL : LEAVE_ASKED);
        if (!commit_change(world)) return refuse_loading(refusal);
    }
    world->journal.cannot_wait = true;
    membership_enter(world, player, room, arrival == ARRIVAL_TRAVEL ? &travel : NULL);
    player->entering = true;
    commit_change(world);
    player->entering = false;
    return true;
}

void world_snapshot(struct world *world, struct room *room, struct player *player,
                    struct hearer *hearer) {
    scratch_reset(world);
    if (player && player->interest) interest_start_afresh(world, player);
    snapshot_tell(world, room, player ? player->interest : NULL, hearer);
}

void world_finish_join(struct world *world, struct player *player, enum arrival arrival,
                       bool online) {
    commit_begin_without_waiting(world);
    menu_close(world, player, player->now.room, "close");
    membership_finish_join(world, player, arrival, online);
    commit_change(world);
    view_emit(world, player, false);
    menu_emit(world, player);
}

void world_give_up_travel(struct world *world, struct player *player, const char *why) {
    commit_begin(world);
    struct refusal refusal;
    struct context context = context_for_player(world, player, "travel", &refusal);
    context_fault(&context, "The teleport to '%s' was given up: %s", player->now.travel.layout,
                  why);
    EDIT(world, player, next) next->travel = (struct travel){0};
    commit_change(world);
}

void world_lose_connection(struct world *world, struct player *player, bool began_use, bool last) {
    if (!player->now.room) return;
    commit_begin_without_waiting(world);
    if (last) menu_close(world, player, player->now.room, NULL);
    if (player->use && (began_use || last)) use_finish(world, player->use, "left");
    if (last) membership_go_offline(world, player);
    commit_change(world);
}

void world_save_player(struct world *world, struct player *player) {
    commit_begin(world);
    if (!player->now.room || vec3_equal(player->now.pos, player->saved_pos)) return;
    journal_include(world, &player->entity);
    commit_change(world);
}

void world_erase_player(struct world *world, struct player *player) {
    commit_begin(world);
    const char *address = arena_format(&world->scratch, MAIL_KIND "/%s", player->id);
    struct shared_store *mailbox = waiting_require_store(world, address);
    if (mailbox) membership_erase_player(world, player, mailbox, NULL);
    commit_change(world);
}
