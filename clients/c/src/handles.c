/* Turns the server's view into handles, with the game's conditions and predictions applied. */
#include "client.h"

/* What a handle shows. It points into blocks that last to the end of the step. */
struct look {
    const char *state, *side, *reason;
    const struct latch_row *rows;
    size_t rows_count;
    bool visible, usable, focused;
};

struct handle {
    struct latch_handle api;
    struct link link; /* In its object's `handles`. */
    const struct latch_row
        *kept_rows;         /* The block of `api.rows`, if the game's conditions failed some. */
    double anchor_height_m; /* Above the feet of a body. */
    bool entered;
    struct notice enter, exit;

    /* During an update: its entry in the view, if it has one, and what it is about to show. */
    const struct latch_near_object *entry;
    struct look next;
    char id[];
};

static struct handle *handle_of(struct latch_handle *handle) {
    return (struct handle *)handle;
}

static void tell(struct handle *handle, enum latch_event_type type, bool on) {
    latch_tell(player_of(handle->api.player),
               (struct latch_event){.type = type, .handle = &handle->api, .on = on});
}

static void tell_surely(struct handle *handle, struct notice *notice, enum latch_event_type type) {
    struct latch_player *player = handle->api.player;
    latch_queue(player->client, notice,
                (struct latch_event){.type = type, .player = player, .handle = &handle->api});
}

static void follow(struct handle *handle, const struct latch_object *record) {
    handle->api.object = record;
    if (!record->player) return;
    handle->api.anchor = record->pos;
    handle->api.anchor.y += handle->anchor_height_m;
}

void latch_handles_follow(struct object *object) {
    EACH(link, &object->handles) follow(CONTAINER_OF(link, struct handle, link), object->record);
}

void latch_handles_touch(struct object *object) {
    EACH(link, &object->handles)
        latch_player_touch(player_of(CONTAINER_OF(link, struct handle, link)->api.player));
}

enum verdict latch_judge_row(const struct latch_handle *handle, const char *const *conditions,
                             size_t count, const char *const *usable, size_t usable_count) {
    const struct latch_options *options = &handle->player->client->options;
    enum verdict verdict = ROW_PASSES;
    for (size_t i = 0; options->condition && i < count; i++) {
        bool negated = conditions[i][0] == '!';
        if (options->condition(options->user, conditions[i] + negated, handle) !=
            (negated ? LATCH_YES : LATCH_NO))
            continue;
        if (!has_text(usable, usable_count, conditions[i])) return ROW_HIDDEN;
        verdict = ROW_UNUSABLE;
    }
    return verdict;
}

/* Works out what the handle is to show, but for the focus. */
static void judge(struct player *player, struct handle *handle) {
    const struct latch_near_object *entry = handle->entry;
    const char *predicted = latch_predicted_state(player, handle->id);
    struct look *look = &handle->next;
    *look = (struct look){predicted ? predicted : handle->api.object->state,
                          entry->side,
                          entry->reason,
                          entry->rows,
                          entry->rows_count,
                          entry->visible,
                          entry->usable,
                          false};

    /* The rows are copied only from the first that fails. */
    struct latch_row *kept = NULL;
    size_t count = 0;
    bool offered = entry->menu, usable = false;
    for (size_t i = 0; i < entry->rows_count; i++) {
        const struct latch_row *row = &entry->rows[i];
        enum verdict verdict = latch_judge_row(&handle->api, row->client, row->client_count,
                                               row->client_usable, row->client_usable_count);
        offered |= verdict != ROW_HIDDEN;
        if (verdict == ROW_PASSES) {
            usable |= row->usable;
            if (kept) kept[count] = *row;
            count++;
        } else if (!kept) {
            kept = latch_allocate(heap_of(player), entry->rows_count * sizeof *kept);
            if (!kept) break;
            memcpy(kept, entry->rows, count * sizeof *kept);
        }
    }
    latch_retire(heap_of(player), handle->kept_rows);
    handle->kept_rows = kept;
    if (count == entry->rows_count) return;
    if (kept) look->rows = kept;
    look->rows_count = count;
    look->visible &= offered;
    look->usable &= usable;
    if (!look->reason && !look->usable) look->reason = LATCH_REASON_CONDITION_FAILED;
}

/* The entry's handle, made if need be. NULL if its object has not come, or it is listed twice. */
static struct handle *attach(struct player *player, const struct latch_near_object *entry) {
    struct object *object = latch_map_get(&player->room->objects, text_key(entry->object));
    if (!object) {
        list_append(&player->room->waiting, &player->waiting);
        return NULL;
    }
    struct latch_key id = text_key(entry->object);
    struct handle *handle = latch_map_get(&player->handles, id);
    if (!handle) {
        handle = latch_allocate(heap_of(player), sizeof *handle + id.size + 1);
        if (!latch_map_put(heap_of(player), &player->handles, id, handle)) return NULL;
        copy_text(handle->id, id.size + 1, entry->object);
        handle->api = (struct latch_handle){.player = &player->api, .id = handle->id};
    }
    if (handle->entry) return NULL;
    handle->entry = entry;
    list_append(&object->handles, &handle->link);
    handle->api.has_menu = entry->menu;
    handle->api.anchor = entry->anchor;
    if (player->view_is_new || !handle->entered)
        handle->anchor_height_m = entry->anchor.y - object->record->pos.y;
    follow(handle, object->record);
    judge(player, handle);
    return handle;
}

/* The server's choice stands, unless the game's conditions took away what it was chosen for. */
static struct handle *choose_focus(const struct player *player, struct latch_handle *const *handles,
                                   size_t count) {
    if (!player->view.focus || count == 0) return NULL;
    struct handle *chosen = latch_map_get(&player->handles, text_key(player->view.focus));
    if (chosen && chosen->entry && chosen->next.rows_count == chosen->entry->rows_count)
        return chosen;

    /* The view does not say what else is aimed at or overlapped. */
    const char *detection =
        *player->detection ? player->detection : player->room->api.rules->interactor.detection;
    bool only_chosen =
        same_text(detection, LATCH_DETECTION_AIM) || same_text(detection, LATCH_DETECTION_OVERLAP);
    struct handle *first_shown = NULL;
    for (size_t i = 0; i < count; i++) {
        struct handle *handle = handle_of(handles[i]);
        if (only_chosen && handle != chosen) continue;
        if (handle->next.usable) return handle;
        if (!first_shown && handle->next.visible &&
            (handle->next.rows_count || handle->api.has_menu))
            first_shown = handle;
    }
    return first_shown;
}

static bool same_rows(const struct latch_handle *handle, const struct look *look) {
    if (handle->rows_count != look->rows_count) return false;
    for (size_t i = 0; handle->rows != look->rows && i < look->rows_count; i++)
        if (!same_json(handle->rows[i].json, look->rows[i].json)) return false;
    return true;
}

/* Takes on the look, and tells of what changed. Returns whether the rows did. */
static bool show(struct handle *handle, struct look look) {
    struct latch_handle *api = &handle->api;
    bool entering = !handle->entered, rows_changed = !same_rows(api, &look);
    if (entering)
        tell_surely(handle, &handle->enter, LATCH_EVENT_ENTER);
    else if (!same_text(look.state, api->state))
        tell(handle, LATCH_EVENT_HANDLE_STATE, false);
    if (!same_text(look.side, api->side)) tell(handle, LATCH_EVENT_HANDLE_SIDE, false);
    if (entering || look.visible != api->visible)
        tell(handle, LATCH_EVENT_HANDLE_VISIBLE, look.visible);
    if (entering || look.usable != api->usable)
        tell(handle, LATCH_EVENT_HANDLE_USABLE, look.usable);
    if (rows_changed) tell(handle, LATCH_EVENT_HANDLE_ROWS, false);
    if (look.focused != api->focused) tell(handle, LATCH_EVENT_HANDLE_FOCUSED, look.focused);
    handle->entered = true;
    api->state = look.state;
    api->side = look.side;
    api->reason = look.reason;
    api->rows = look.rows;
    api->rows_count = look.rows_count;
    api->visible = look.visible;
    api->usable = look.usable;
    api->focused = look.focused;
    return rows_changed;
}

static void detach(struct player *player, struct handle *handle) {
    show(handle, (struct look){.state = handle->api.state});
    tell_surely(handle, &handle->exit, LATCH_EVENT_EXIT);
    list_remove(&handle->link);
    latch_retire(heap_of(player), handle->kept_rows);
    latch_map_remove(heap_of(player), &player->handles, text_key(handle->id));
}

void latch_handles_update(struct player *player) {
    struct latch_player *api = &player->api;
    size_t entries = player->room ? player->view.nearby_count : 0, count = 0;
    struct latch_handle **handles =
        entries ? latch_allocate(heap_of(player), entries * sizeof *handles) : NULL;
    list_remove(&player->waiting);
    for (size_t i = 0; handles && i < entries; i++) {
        struct handle *handle = attach(player, &player->view.nearby[i]);
        if (handle) handles[count++] = &handle->api;
    }
    player->view_is_new = false;
    struct handle *focus = choose_focus(player, handles, count);

    for (size_t i = 0; i < api->handles_count; i++)
        if (!handle_of(api->handles[i])->entry) detach(player, handle_of(api->handles[i]));
    struct latch_handle *previous = api->focus;
    api->focus = focus ? &focus->api : NULL;
    bool rows_changed = focus ? api->focus != previous : api->rows_count > 0;
    for (size_t i = 0; i < count; i++) {
        struct handle *handle = handle_of(handles[i]);
        handle->entry = NULL;
        handle->next.focused = handle == focus;
        if (show(handle, handle->next) && handle == focus) rows_changed = true;
    }

    latch_retire(heap_of(player), api->handles);
    api->handles = handles;
    api->handles_count = count;
    api->rows = focus ? focus->api.rows : NULL;
    api->rows_count = focus ? focus->api.rows_count : 0;
    if (api->focus != previous)
        latch_tell(player, (struct latch_event){.type = LATCH_EVENT_FOCUS,
                                                .handle = api->focus,
                                                .previous = previous});
    if (rows_changed) latch_tell(player, (struct latch_event){.type = LATCH_EVENT_ROWS});
}

void latch_handles_see(struct player *player, const void *block, struct latch_view view) {
    latch_retire(heap_of(player), player->view_block);
    player->view_block = block;
    player->view = view;
    player->view_is_new = true;
    latch_handles_update(player);
    /* A menu's rows are asked about with the object's handle. */
    if (player->whole_menu) latch_player_touch(player);
}

void latch_handles_see_reply(struct player *player, const struct latch_reply_message *reply) {
    const struct latch_view *view =
        reply->view ? latch_read_record(heap_of(player), &latch_view_layout, reply->view->json)
                    : NULL;
    if (view) latch_handles_see(player, view, *view);
}

struct latch_handle *latch_find_handle(const struct latch_player *player, const char *object) {
    if (!object || !*object) return NULL;
    struct latch_handle *own = latch_map_get(&player_of(player)->handles, text_key(object));
    for (size_t i = 0; !own && i < player->handles_count; i++)
        for (size_t row = 0; row < player->handles[i]->rows_count; row++)
            if (same_text(player->handles[i]->rows[row].object, object)) return player->handles[i];
    return own;
}

const struct latch_row *latch_find_row(const struct latch_handle *handle, const char *input) {
    const struct latch_row *first = NULL;
    for (size_t i = 0; handle && i < handle->rows_count; i++) {
        const struct latch_row *row = &handle->rows[i];
        if (!same_text(row->input, input ? input : LATCH_INPUT_INTERACT)) continue;
        if (row->usable) return row;
        if (!first) first = row;
    }
    return first;
}
