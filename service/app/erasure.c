/* Erasing a player, while the game goes on. One erasure runs at a time, in these stages:
 *
 *   LEASING    in a cluster, the node gets the job of rewriting history.
 *   FINDING    a worker reads one snapshot for all that names the player.
 *   LOADING    whoever holds any of that is loaded. Nothing is unloaded in these two stages, so
 *              what has changed since the snapshot is in memory too. Then in one round the world
 *              erases the player from all that is loaded, and the erasure is saved.
 *   REWRITING  the store rewrites the history, a slice in each round. A restart begins here.
 *
 * In a cluster, loading fetches what other nodes hold, and they may have changed more meanwhile. So
 * finding and loading are done a second time, during which this node gives nothing away.
 *
 * The admin's command waits at the head of the player's queue, and so holds back their others. */
#include "app/internal.h"

enum { ALIAS_DIGITS = 12 };

struct erasure_job {
    enum { STAGE_LEASING, STAGE_FINDING, STAGE_LOADING, STAGE_REWRITING } stage;
    struct query_task mentions;
    char *player, *admin; /* NULL after a restart. */
    struct erasure_outcome outcome;
    int64_t stage_began_ms;
};

bool erasure_needs_all_resident(const struct app *app) {
    return app->erasure &&
           (app->erasure->stage == STAGE_FINDING || app->erasure->stage == STAGE_LOADING);
}

void erasure_free(struct app *app) {
    struct erasure_job *job = app->erasure;
    if (!job) return;
    answer_free(&job->mentions.answer);
    free(job->player);
    free(job->admin);
    free(job);
    app->erasure = NULL;
    app->node.being_erased = NULL;
    app->node.erasure_holds_all = false;
}

static void end_job(struct app *app, const struct refusal *refusal) {
    struct player_handle *player = map_get(&app->players, app->erasure->player);
    /* The admin may have hung up. */
    if (player && player->queue.first && player->queue.first->command.type == COMMAND_ERASE) {
        struct parked_command *waiting = player->queue.first;
        waiting->held = ARENA_NEW(&waiting->arena, struct result, 1);
        if (refusal)
            waiting->held->refusal = *refusal;
        else
            waiting->held->erased =
                arena_copy(&waiting->arena, &app->erasure->outcome, sizeof app->erasure->outcome);
    }
    erasure_free(app);
    app->resume_wanted = app->turn_wanted = true;
}

static void give_up(struct app *app, const char *outcome) {
    struct refusal refusal;
    refuse(&refusal, REASON_OVERLOADED, "The server is stopping. %s", outcome);
    end_job(app, &refusal);
}

static bool rewrite_some(struct store *store, struct round_read *read) {
    return store_erase_some(store, &read->erase_progress);
}

static void rewritten(struct app *app, struct round_read *read) {
    struct erasure_job *job = app->erasure;
    if (read->erase_progress != ERASE_GOING_ON) {
        job->outcome.compacted = read->erase_progress == ERASE_DONE_AND_COMPACTED;
        if (read->erase_progress != ERASE_IDLE) {
            log_line(LOG_INFO, "player_erased", "compacted=%s",
                     job->outcome.compacted ? "true" : "false");
            observers_history_rewritten(app);
        }
        end_job(app, NULL);
    } else if (app->winding_down) {
        give_up(app,
                "The player is gone, and it will finish erasing their history when it starts.");
    } else {
        rounds_read(app, (struct round_read){rewrite_some, rewritten});
    }
}

static void start_rewriting(struct app *app) {
    app->erasure->stage = STAGE_REWRITING;
    app->node.erasure_holds_all = false;
    rounds_read(app, (struct round_read){rewrite_some, rewritten});
}

void erasure_start(struct app *app) {
    app->erasure = mem_alloc(sizeof *app->erasure);
    app->erasure->stage_began_ms = app->now_ms;
    app->turn_wanted = true;
    if (leases_fetch_job(app, JOB_HISTORY)) start_rewriting(app);
}

/* NULL while it is being loaded. */
static const struct command_queue *load_owner(struct app *app, const struct record *record) {
    const struct location *at = &record->instance.location;
    const struct timer_record *timer = &record->timer;
    switch (record->kind) {
    case RECORD_PLAYER: return residency_load_owner(app, record->player.id, NULL, NULL);
    case RECORD_ROOM: return residency_load_owner(app, NULL, record->room.id, NULL);
    case RECORD_OBJECT: return residency_load_owner(app, NULL, record->object.room, NULL);
    case RECORD_INSTANCE: return residency_load_owner(app, at->player, at->room, at->store);
    case RECORD_FACT:
        return residency_load_owner(app, record->fact.player, record->fact.room,
                                    record->fact.store);
    default:
        return residency_load_owner(app, timer->room ? NULL : timer->player, timer->room, NULL);
    }
}

static bool load_owners(struct app *app, struct refusal *refusal) {
    /* A load of their login that was under way would bring its link back. */
    const char *login = app->erasure->mentions.answer.erasure.terms[TERM_LOGIN].text;
    char mailbox[STORE_ADDRESS_SIZE];
    text_format(mailbox, sizeof mailbox, MAIL_KIND "/%s", login ? login : "");
    bool all_loaded = !login || (residency_load_owner(app, login, NULL, NULL) &&
                                 residency_load_owner(app, NULL, NULL, mailbox));
    EACH(const struct answer_row, row, app->erasure->mentions.answer.rows) {
        const struct command_queue *owner = load_owner(app, &row->record);
        if (owner && owner->residence == RESIDENCE_UNLOADABLE) residency_refuse_unloadable(refusal);
        all_loaded &= owner != NULL;
    }
    return all_loaded && !refusal->reason;
}

/* False if it has to wait. */
static bool put_out(struct app *app, struct player_handle *player) {
    struct result result = {0};
    world_run(app->world, player->in_world, &(struct command){.type = COMMAND_KICK}, false,
              &result);
    if (player->own.client) links_dismiss(app, player->own.client, DISMISSAL_KICKED);
    return result.refusal.reason != REASON_LOADING;
}

/* A room cannot change its id, so one that is named for the player goes. False if it has to wait.
 */
static bool delete_their_rooms(struct app *app, const struct erasure *erasure) {
    struct arena arena = {0};
    pointer_vec rooms = {0};
    MAP_EACH(struct room_handle, room, &app->rooms)
        if (world_room_status(room->in_world).exists &&
            erasure_apply(erasure, FORM_LABEL, room->id, &arena) != room->id)
            VEC_PUSH(rooms, room->in_world);
    bool all_deleted = true;
    EACH(void *, room, rooms) {
        struct result result = {0};
        struct command command = {.type = COMMAND_DELETE_ROOM, .actor = app->erasure->admin};
        world_run_on_room(app->world, *room, &command, &result);
        all_deleted &= result.refusal.reason != REASON_LOADING;
    }
    VEC_FREE(rooms);
    arena_free(&arena);
    return all_deleted;
}

static void save_erasure(struct app *app, const struct erasure *erasure) {
    char action[sizeof "DELETE /players/" + ID_SIZE];
    text_format(action, sizeof action, "DELETE /players/%s", erasure->alias);
    app_save(app, &(struct record){RECORD_ERASURE, .erasure = *erasure});
    app_save(app, &(struct record){RECORD_ADMIN_LOG,
                                   .admin_log = {app->now_ms, app->erasure->admin, action, "{}"}});
    /* A group that was named for the player is now named for the alias, which is a new id. */
    MAP_EACH(struct room_handle, room, &app->rooms) {
        const char *id = app->node.id ? world_room_status(room->in_world).group : NULL;
        struct command_queue *group = id ? leases_handle(app, LEASE_GROUP, id) : NULL;
        if (group && !group->leased) leases_make(app, group);
    }
    struct player_handle *login = map_get(&app->players, erasure->terms[TERM_LOGIN].text);
    if (!login) return;
    free(login->linked_player);
    login->linked_player = NULL;
}

static void mentions_found(struct query_task *mentions) {
    struct erasure_job *job = CONTAINER_OF(mentions, struct erasure_job, mentions);
    job->stage = STAGE_LOADING;
    job->stage_began_ms = mentions->app->now_ms;
    mentions->app->turn_wanted = true;
}

static void start_finding(struct app *app) {
    struct erasure_job *job = app->erasure;
    job->stage = STAGE_FINDING;
    answer_free(&job->mentions.answer);
    job->mentions =
        (struct query_task){{QUERY_MENTIONS, .id = job->player}, .done = mentions_found};
    app_query(app, &job->mentions);
}

static void erase_once_loaded(struct app *app) {
    struct erasure_job *job = app->erasure;
    struct answer *found = &job->mentions.answer;
    struct player_handle *player = residency_player(app, job->player);
    found->erasure.alias = job->outcome.alias;
    bool is_loaded = !found->refusal.reason && load_owners(app, &found->refusal);
    if (is_loaded && app->node.id && !app->node.erasure_holds_all) {
        app->node.erasure_holds_all = true;
        start_finding(app);
    } else if (is_loaded && put_out(app, player) && delete_their_rooms(app, &found->erasure) &&
               world_erase_everywhere(app->world, player->in_world, &found->erasure, job->admin)) {
        save_erasure(app, &found->erasure);
        linked_pass_back(app, player);
        answer_free(found);
        start_rewriting(app);
    } else if (found->refusal.reason) {
        end_job(app, &found->refusal);
    }
}

void erasure_resume(struct app *app) {
    struct erasure_job *job = app->erasure;
    if (!job || (job->stage != STAGE_LEASING && job->stage != STAGE_LOADING)) return;
    if (app->winding_down) {
        give_up(app, "Nothing has been erased.");
    } else if (job->player && app->node.asked.count &&
               app->now_ms - job->stage_began_ms > 2 * PEER_WAIT_MS) {
        struct refusal refusal;
        refuse(&refusal, REASON_OVERLOADED,
               "Another node is busy erasing, or does not answer. Nothing has been erased.");
        end_job(app, &refusal);
    } else if (job->stage == STAGE_LOADING) {
        erase_once_loaded(app);
    } else if (leases_fetch_job(app, JOB_HISTORY)) {
        (job->player ? start_finding : start_rewriting)(app);
    }
}

/* It owes nothing to the player's id, so it cannot be traced back. */
static void make_alias(struct app *app, char alias[ID_SIZE]) {
    char id[GENERATED_ID_SIZE];
    id_generate(&app->ids, id);
    text_format(alias, ID_SIZE, ALIAS_PREFIX "-%0*llx", ALIAS_DIGITS,
                (unsigned long long)(hash_text(0, id) >> (64 - 4 * ALIAS_DIGITS)));
}

void erasure_request(struct app *app, struct player_handle *player, const struct command *command) {
    if (app->erasure || !put_out(app, player)) return;
    struct erasure_job *job = app->erasure = mem_alloc(sizeof *job);
    job->player = mem_text(player->id);
    job->admin = mem_text(command->actor);
    make_alias(app, job->outcome.alias);
    job->stage_began_ms = app->now_ms;
    app->node.being_erased = &player->queue;
    if (leases_fetch_job(app, JOB_HISTORY)) start_finding(app);
}
