/* Follows one player's uses, from a prediction through the server's events to the end. */
#include "client.h"

/* A phase, with what comes with the last. */
struct stage {
    const char *phase, *outcome, *cause;
};

static struct use *use_of(struct link *link) {
    return CONTAINER_OF(link, struct use, link);
}

/* Ids are cut to fit, so one that is too long must still match its copy. */
static bool is_copy_of(const char copy[LATCH_ID_SIZE], const char *id) {
    char cut[LATCH_ID_SIZE];
    COPY_TEXT(cut, id);
    return same_text(copy, cut);
}

/* A copy for an event, which the use's later phases do not change. */
static const struct latch_use *snapshot(const struct use *use) {
    if (!is_linked(&use->link)) return &use->api;
    struct latch_use *copy = latch_allocate(heap_of(use->player), sizeof *copy);
    if (copy) *copy = use->api;
    latch_retire(heap_of(use->player), copy);
    return copy ? copy : &use->api;
}

static void find_current(struct player *player) {
    player->api.use = NULL;
    EACH(link, &player->uses)
        if (use_of(link)->shown) player->api.use = &use_of(link)->api;
}

static void tell_interacting(struct player *player) {
    if (player->interacting == (player->api.use != NULL)) return;
    player->interacting = !player->interacting;
    latch_tell(player,
               (struct latch_event){.type = LATCH_EVENT_INTERACTING, .on = player->interacting});
}

/* A use that has ended stays until the reply to its press, whose answer shows it. */
static void end(struct use *use) {
    list_remove(&use->link);
    find_current(use->player);
    if (use->awaiting_reply) return;
    latch_buffer_free(&use->press);
    latch_retire(heap_of(use->player), use->api.details);
    latch_retire(heap_of(use->player), use);
}

static void advance(struct use *use, struct stage stage) {
    struct latch_use *api = &use->api;
    struct player *player = use->player;
    if (!is_linked(&use->link) || (use->shown && same_text(api->phase, stage.phase))) return;
    bool finished = same_text(stage.phase, LATCH_PHASE_FINISHED);
    use->shown = true;
    COPY_TEXT(api->phase, stage.phase);
    api->predicted = !*api->id && !finished;
    api->committed |= same_text(stage.phase, LATCH_PHASE_COMMITTED) ||
                      same_text(stage.phase, LATCH_PHASE_OPEN) ||
                      same_text(stage.outcome, LATCH_OUTCOME_COMPLETED);
    /* The handle may be showing a predicted state. */
    latch_player_touch(player);

    struct latch_event event = {.type = LATCH_EVENT_PHASE,
                                .player = &player->api,
                                .handle = latch_find_handle(&player->api, api->object)};
    if (finished) {
        COPY_TEXT(api->outcome, stage.outcome    ? stage.outcome
                                : api->committed ? LATCH_OUTCOME_COMPLETED
                                                 : LATCH_OUTCOME_CANCELLED);
        COPY_TEXT(api->cause, stage.cause);
        api->ended_ms = latch_server_now_ms(player->api.client);
        end(use);
        if (*api->id) latch_close_opened(player, api->object);
        event.use = api;
        latch_queue(player->api.client, &use->finished, event);
    } else {
        find_current(player);
        tell_interacting(player);
        event.use = snapshot(use);
        latch_tell(player, event);
    }
    tell_interacting(player);
}

/* Ends a use that the server does not have. The game hears of that only if it heard of the start.
 */
static void abandon(struct use *use, const char *cause) {
    if (use->shown) advance(use, (struct stage){.phase = LATCH_PHASE_FINISHED, .cause = cause});
    end(use);
}

static struct use *find_by_id(struct player *player, const char *id, const struct use *other_than) {
    EACH(link, &player->uses)
        if (use_of(link) != other_than && *use_of(link)->api.id &&
            is_copy_of(use_of(link)->api.id, id))
            return use_of(link);
    return NULL;
}

/* Returns the use that the answer is to show, if there is one. */
static struct use *confirm(struct use *use, const struct latch_reply_message *reply) {
    /* The game may have repeated the key of a use that is still running. */
    struct use *original = reply->use ? find_by_id(use->player, reply->use, use) : NULL;
    if (original || !reply->use) {
        abandon(use, NULL);
        return original;
    }
    bool heard = is_copy_of(use->api.id, reply->use);
    COPY_TEXT(use->api.id, reply->use);
    use->api.predicted = false;
    if (reply->phase &&
        (!heard || reply->replayed || same_text(reply->phase, LATCH_PHASE_FINISHED)))
        advance(use, (struct stage){reply->phase, reply->outcome, reply->cause});
    return use;
}

static void on_press_answered(struct request *request, const struct latch_reply_message *reply,
                              const struct latch_error *error) {
    struct use *use = request->use, *shown = NULL;
    struct latch_event *answer = &request->answered.event;
    if (error) answer->handle = latch_find_handle(&use->player->api, use->api.object);
    if (reply)
        shown = confirm(use, reply);
    else
        abandon(use, error ? error->reason : NULL);
    if (shown) answer->use = snapshot(shown);

    use->awaiting_reply = false;
    latch_buffer_free(&use->press);
    if (is_linked(&use->link)) {
        use->press = request->body;
        use->press_type = request->type;
        request->body = (struct latch_buffer){.heap = use->press.heap};
    } else {
        end(use);
    }
    /* The game sees a predicted state undone before it hears of the refusal. */
    if (*use->predicted_state && error && error->reply) latch_handles_update(use->player);
}

static void follow_request(struct use *use, struct request *request) {
    request->use = use;
    request->on_answer = on_press_answered;
    use->awaiting_reply = true;
}

struct use *latch_use_create(struct player *player, struct request *request) {
    struct use *use = latch_allocate(heap_of(player), sizeof *use);
    if (!use) return NULL;
    use->player = player;
    use->press.heap = heap_of(player);
    list_append(&player->uses, &use->link);
    if (request) {
        use->api.request = request->id;
        follow_request(use, request);
    }
    return use;
}

void latch_use_predict(struct use *use, int64_t duration_ms) {
    if (!use->optimistic || !is_linked(&use->link) || use->player->api.use) {
        *use->predicted_state = '\0';
        return;
    }
    use->api.duration_ms = duration_ms;
    use->api.acting_since_ms = latch_server_now_ms(use->player->api.client);
    advance(use, (struct stage){.phase = LATCH_PHASE_STARTED});
}

const char *latch_predicted_state(const struct player *player, const char *object) {
    const struct use *use = (const struct use *)player->api.use;
    bool predicting =
        use && *use->predicted_state && !use->api.committed && same_text(use->api.object, object);
    return predicting ? use->predicted_state : NULL;
}

static struct use *find_or_add(struct player *player, const struct latch_use_message *message) {
    struct use *use = find_by_id(player, message->use, NULL);
    if (use) return use;
    EACH(link, &player->uses) {
        const struct latch_use *api = &use_of(link)->api;
        if (!*api->id && is_copy_of(api->object, message->object) &&
            is_copy_of(api->option, message->option))
            return use_of(link);
    }
    use = same_text(message->phase, LATCH_PHASE_FINISHED) ? NULL : latch_use_create(player, NULL);
    if (use) {
        COPY_TEXT(use->api.object, message->object);
        COPY_TEXT(use->api.option, message->option);
    }
    return use;
}

void latch_uses_receive(struct player *player, const struct latch_use_message *message) {
    struct use *use = find_or_add(player, message);
    if (!use) return;
    struct latch_use *api = &use->api;
    struct latch_json before = api->details ? api->details->json : (struct latch_json){0};
    const struct latch_use_message *details =
        latch_read_merged(heap_of(player), &latch_use_message_layout, before, message->json);
    if (details) {
        latch_retire(heap_of(player), api->details);
        api->details = details;
    }
    COPY_TEXT(api->id, message->use);
    api->predicted = false;
    if (message->has_duration_ms) api->duration_ms = message->duration_ms;
    /* A predicted bar keeps its head start, unless there is a walk to make first. */
    if (!api->acting_since_ms || same_text(message->phase, LATCH_PHASE_MOVING))
        api->acting_since_ms = message->acting_since_ms;
    advance(use, (struct stage){message->phase, message->outcome, message->cause});
}

/* Repeating a press, with its key, asks how it turned out. */
static bool ask_again(struct use *use) {
    struct request *request =
        latch_request_begin(use->player->api.client, use->player, use->press_type, NULL);
    if (!request) return false;
    latch_buffer_free(&request->body);
    request->body = use->press;
    use->press = (struct latch_buffer){.heap = request->body.heap};
    request->silent = true;
    follow_request(use, request);
    latch_request_submit(request);
    return true;
}

void latch_uses_lose_track(struct player *player, const char *cause) {
    EACH(link, &player->uses) {
        struct use *use = use_of(link);
        if (use->awaiting_reply || (use->press.size && !use->api.committed && ask_again(use)))
            continue;
        advance(use, (struct stage){.phase = LATCH_PHASE_FINISHED, .cause = cause});
    }
}

double latch_progress(const struct latch_player *player, const struct latch_use *use) {
    if (!use) return 0;
    if (same_text(use->outcome, LATCH_OUTCOME_COMPLETED) || same_text(use->phase, LATCH_PHASE_OPEN))
        return 1;
    if (use->duration_ms <= 0 || !use->acting_since_ms) return 0;
    int64_t now_ms = use->ended_ms ? use->ended_ms : latch_server_now_ms(player->client);
    double fraction = (double)(now_ms - use->acting_since_ms) / (double)use->duration_ms;
    return fraction < 0 ? 0 : fraction > 1 ? 1 : fraction;
}
