#include "game.h"

#include <assert.h>
#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Small, so that a script can reach it quickly. */
enum { MEMORY_MAX_BYTES = 8 << 20 };

static void append(char log[GAME_TEXT_SIZE], const char *text, size_t size) {
    size_t used = strlen(log);
    snprintf(log + used, GAME_TEXT_SIZE - used, "%.*s", (int)size, text);
}

static void note(struct game *game, const char *what, const char *detail) {
    char line[256];
    assert(detail);
    snprintf(line, sizeof line, "%s%s%s;", what, *detail ? " " : "", detail);
    append(game->log, line, strlen(line));
}

static void *allocate(void *user, size_t size) {
    struct game *game = user;
    long failing = game->failing_allocation;
    if (++game->allocations == failing || (game->keeps_failing && game->allocations > failing))
        return NULL;
    game->blocks++;
    return malloc(size);
}

static void release(void *user, void *memory) {
    ((struct game *)user)->blocks--;
    free(memory);
}

/* The socket. */

static void open_socket(void *user, const char *url) {
    struct game *game = user;
    assert(!game->socket_open && url);
    game->socket_open = true;
    game->sockets++;
    game->ids_sent = game->ids_answered = 0;
    latch_socket_opened(game->client);
}

static void send_frame(void *user, const char *bytes, size_t size, bool binary) {
    struct game *game = user;
    assert(game->socket_open && size > 0);
    for (size_t i = 0; binary && i < size; i++) {
        char hex[3];
        append(game->sent, hex, snprintf(hex, sizeof hex, "%02x", (unsigned char)bytes[i]));
    }
    if (!binary) {
        append(game->sent, bytes, size);
        cJSON *frame = cJSON_ParseWithLength(bytes, size), *message;
        assert(frame);
        cJSON_ArrayForEach(message, cJSON_GetObjectItem(frame, "messages")) {
            const cJSON *id = cJSON_GetObjectItem(message, "id");
            if (id) game->ids[game->ids_sent++ % GAME_IDS_MAX] = id->valueint;
        }
        cJSON_Delete(frame);
    }
    append(game->sent, "\n", 1);
}

static void close_socket(void *user) {
    struct game *game = user;
    assert(game->socket_open);
    game->socket_open = false;
}

/* Reading, so that the sanitizers see any pointer that is stale. */

static volatile size_t bytes_read;
/* Stands for a handle's `user` that the game has freed. */
static char freed[1];

static void read_text(const char *text) {
    if (text) bytes_read += strlen(text);
}

static void read_json(struct latch_json json) {
    for (struct latch_json_cursor each = latch_json_begin(json); latch_json_next(&each);)
        bytes_read += latch_json_string(each.value, NULL, 0);
}

#define READ_RECORD(pointer) ((pointer) ? read_json((pointer)->json) : (void)0)

static void read_use(const struct latch_player *player, const struct latch_use *use) {
    if (!use) return;
    READ_RECORD(use->details);
    double progress = latch_progress(player, use);
    assert(progress >= 0 && progress <= 1);
}

static void read_handle(const struct latch_handle *handle) {
    if (!handle) return;
    assert(handle->user != freed);
    const char *texts[] = {handle->id, handle->object->name, handle->state, handle->side,
                           handle->reason};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) read_text(texts[i]);
    for (size_t i = 0; i < handle->rows_count; i++) bytes_read += strlen(handle->rows[i].verb);
}

static void read_occupant(const struct latch_occupant *occupant) {
    if (!occupant) return;
    bytes_read += strlen(occupant->player) + strlen(occupant->name);
    READ_RECORD(occupant->appearance);
    READ_RECORD(occupant->use);
}

enum { READ_MAX = 16 };

static void read_room(const struct latch_room *room) {
    if (!room) return;
    bytes_read += strlen(room->id) + strlen(room->rules->interactor.tracking);
    for (size_t i = 0; i < READ_MAX; i++) {
        const struct latch_object *object = latch_object_at(room, i);
        const struct latch_occupant *occupant = latch_occupant_at(room, i);
        assert(!object || latch_find_object(room, object->id) == object);
        read_occupant(occupant);
        if (occupant) READ_RECORD(latch_held_by(room, occupant->player));
        if (occupant) READ_RECORD(latch_find_body(room, occupant->player));
        if (i < room->solids_count) bytes_read += latch_solid_blocks(&room->solids[i], "sight");
        if (i < room->vars_count) read_text(room->vars[i].name);
    }
}

static void read_player(const struct latch_player *player) {
    if (!player) return;
    read_text(player->id);
    read_room(player->room);
    read_use(player, player->use);
    READ_RECORD(player->inventory);
    READ_RECORD(player->container);
    READ_RECORD(player->dialogue);
    READ_RECORD(player->trade);
    READ_RECORD(latch_held(player));
    bytes_read += latch_balance(player, "credits") < latch_max_of(player, "health", 0);
    for (size_t i = 0; player->menu && i < player->menu->rows_count && i < READ_MAX; i++)
        read_text(player->menu->rows[i].verb);
    for (size_t i = 0; i < player->handles_count && i < READ_MAX; i++)
        read_handle(player->handles[i]);
    for (size_t i = 0; i < player->rows_count && i < READ_MAX; i++) read_text(player->rows[i].name);
    assert(!player->focus || player->focus->focused);
}

static void read_event(const struct latch_event *event) {
    read_player(event->player);
    read_room(event->room);
    read_handle(event->handle);
    read_handle(event->previous);
    read_occupant(event->occupant);
    read_use(event->player, event->use);
    read_text(event->cause);
    READ_RECORD(event->object);
    READ_RECORD(event->trade);
    READ_RECORD(event->message);
    READ_RECORD(event->reply);
    if (!event->error) return;
    bytes_read += strlen(event->error->reason) + strlen(event->error->message);
    read_text(event->error->idempotency_key);
    READ_RECORD(event->error->reply);
}

/* Calls. */

#define CALLS(X)                                                                                   \
    X(join, latch_join(player, &(struct latch_join_request){.room = "r"}))                         \
    X(leave, latch_leave(player))                                                                  \
    X(press, latch_press(player, NULL))                                                            \
    X(predict, latch_press(player, &(struct latch_interact_request){.predicted_state = "open"}))   \
    X(buy, player->menu && player->menu->rows_count                                                \
               ? latch_press_menu_row(player, player->menu->rows, NULL)                            \
               : 0)                                                                                \
    X(use, latch_use_item(player, &(struct latch_use_item_request){.instance = "i1"}))             \
    X(release, latch_release(player))                                                              \
    X(drop, latch_drop(player, &(struct latch_drop_request){.instance = "i1"}))                    \
    X(accept, latch_accept(player, &(struct latch_accept_request){.version = 1}))                  \
    X(refresh, latch_refresh(player))                                                              \
    X(demand, latch_configure(player, &(struct latch_configure_request){.tracking = "on_demand"})) \
    X(act,                                                                                         \
      latch_act_on_room(game->client, &(struct latch_act_request){.actions = "[]", .room = "r"}))  \
    X(remove, latch_remove_player(player))                                                         \
    X(move,                                                                                        \
      (latch_move(player, (struct latch_vec3){1.5, 0, -2}, &(struct latch_vec3){1, 0, 0}, NULL),   \
       0))                                                                                         \
    X(lights, (game->lights_on = !game->lights_on, latch_update(player), 0))                       \
    X(listen, (latch_listen(player, true), 0))                                                     \
    X(export, (read_text(latch_export_content(game->client)), 0))                                  \
    X(connect, (latch_connect(game->client), 0))                                                   \
    X(disconnect, (latch_disconnect(game->client), 0))                                             \
    X(destroy, (latch_destroy(game->client), game->client = NULL, 0))

#define DEFINE_CALL(name, expression)                                                              \
    static latch_request_id call_##name(struct game *game, struct latch_player *player) {          \
        (void)game, (void)player;                                                                  \
        return expression;                                                                         \
    }
CALLS(DEFINE_CALL)

#define LIST_CALL(name, expression) {#name, call_##name},
static const struct call {
    const char *name;
    latch_request_id (*make)(struct game *game, struct latch_player *player);
} calls[] = {CALLS(LIST_CALL)};

static const struct call *find_call(const char *name, size_t size) {
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (strlen(calls[i].name) == size && memcmp(calls[i].name, name, size) == 0)
            return &calls[i];
    return NULL;
}

static void make_call(struct game *game, const struct call *call) {
    struct latch_player *player = game->options.host
                                      ? latch_hosted_player(game->client, game->player)
                                      : latch_own_player(game->client);
    if (call && player) game->requests += call->make(game, player) != 0;
}

static enum latch_answer ask(void *user, const char *name, const struct latch_handle *handle) {
    const struct game *game = user;
    assert(game->in_step);
    read_handle(handle);
    return strcmp(name, "lit") != 0 ? LATCH_UNKNOWN : game->lights_on ? LATCH_YES : LATCH_NO;
}

static void on_event(void *user, const struct latch_event *event) {
    static const char *const statuses[] = {"closed", "connecting", "online", "reconnecting"};
    struct game *game = user;
    assert(game->in_step && game->client);
    read_event(event);
    switch (event->type) {
    case LATCH_EVENT_STATUS:
        game->status = event->status;
        if (!game->options.host || !event->player)
            note(game, statuses[event->status], event->error ? event->error->reason : "");
        break;
    case LATCH_EVENT_REFUSED: note(game, "refused", event->error->reason); break;
    case LATCH_EVENT_REMOVED: note(game, "removed", event->player->id); break;
    case LATCH_EVENT_PHASE: note(game, event->use->phase, event->use->outcome); break;
    case LATCH_EVENT_ANSWERED: game->answers++; break;
    case LATCH_EVENT_ENTER:
        assert(!event->handle->user);
        event->handle->user = game;
        game->enters++;
        break;
    case LATCH_EVENT_EXIT:
        assert(event->handle->user == game);
        event->handle->user = freed;
        game->exits++;
        break;
    default: break;
    }
    const struct call *deferred = game->deferred;
    game->deferred = NULL;
    if (deferred) make_call(game, deferred);
}

bool game_start(struct game *game) {
    struct latch_options *options = &game->options;
    options->url = "ws://127.0.0.1:7420";
    if (!options->guest) options->token = "token";
    options->socket = (struct latch_socket){open_socket, send_frame, close_socket, game};
    options->allocator = (struct latch_allocator){allocate, release, game};
    options->on_event = on_event;
    options->condition = ask;
    options->user = game;
    if (!options->memory_max_bytes) options->memory_max_bytes = MEMORY_MAX_BYTES;
    game->client = latch_create(options, NULL);
    return game->client != NULL;
}

void game_tick(struct game *game, int64_t elapsed_ms) {
    game->now_ms += elapsed_ms;
    game->in_step = true;
    if (game->client) latch_tick(game->client, game->now_ms);
    game->in_step = false;
}

/* The frame is an allocation of its exact size, so that reading past its end shows. */
static void receive(struct game *game, const char *line, size_t size, char kind) {
    char *bytes = NULL;
    size_t count = 0;
    FILE *out = open_memstream(&bytes, &count);
    if (kind == '{') fputs("{\"messages\":[", out);
    if (kind == '+') fputs("\2...", out);
    for (size_t i = kind != '{'; i < size; i++) {
        if (kind == 'b' && line[i] == '%' && i + 2 < size) {
            fputc((int)strtol((char[]){line[i + 1], line[i + 2], 0}, NULL, 16), out);
            i += 2;
        } else if (kind != 'b' && line[i] == '#') {
            if (game->ids_answered < game->ids_sent) game->ids_answered++;
            fprintf(out, "%d", (int)game->ids[(game->ids_answered - 1) % GAME_IDS_MAX]);
        } else {
            fputc(line[i], out);
        }
    }
    if (kind == '{') fputs("]}", out);
    fclose(out);
    for (int i = 0; kind == '+' && i < 3; i++)
        bytes[1 + i] = (char)(((count - 4) >> 7 * i & 0x7f) | (i < 2 ? 0x80 : 0));
    bytes = realloc(bytes, count + !count);
    game->in_step = true;
    if (kind == '+' || kind == 'b')
        latch_receive_binary(game->client, game->now_ms, bytes, count);
    else
        latch_receive_text(game->client, game->now_ms, bytes, count);
    game->in_step = false;
    free(bytes);
}

static void play_line(struct game *game, const char *line, size_t size) {
    switch (*line) {
    case '{':
    case '+':
    case 't':
    case 'b': receive(game, line, size, *line); break;
    case '!':
        make_call(game, find_call(line + 1, size - 1));
        game_tick(game, 0);
        break;
    case '?': game->deferred = find_call(line + 1, size - 1); break;
    case '@':
        /* An id that is not UTF-8 is the game's fault, and no server's. */
        memset(game->player, 0, sizeof game->player);
        for (size_t i = 1; i < size && i < sizeof game->player; i++)
            game->player[i - 1] = line[i] & 0x7f;
        break;
    case '~':
        latch_socket_lost(game->client, NULL);
        game_tick(game, 0);
        break;
    case '.': game_tick(game, 1000); break;
    default: break;
    }
}

void game_play(struct game *game, const char *script, size_t size) {
    for (size_t at = 0; at < size && game->client;) {
        const char *end = memchr(script + at, '\n', size - at);
        size_t length = end ? (size_t)(end - script) - at : size - at;
        if (length) play_line(game, script + at, length);
        at += length + 1;
        if (!game->client || game->options.host) continue;
        read_player(latch_own_player(game->client));
    }
}

void game_stop(struct game *game) {
    if (game->client) {
        game->deferred = NULL;
        latch_disconnect(game->client);
        game_tick(game, 0);
        assert(game->answers == game->requests && game->exits == game->enters);
        assert(game->status == LATCH_CLOSED && !latch_room_at(game->client, 0));
        latch_destroy(game->client);
    }
    assert(game->blocks == 0 && !game->socket_open);
}

void game_run(struct game *game, const char *script, size_t size) {
    game->options.host = size && *script == '@';
    if (game_start(game)) game_play(game, script, size);
    game_stop(game);
}

char *read_whole_file(const char *path) {
    FILE *file = fopen(path, "r");
    assert(file);
    char *text = NULL;
    getdelim(&text, &(size_t){0}, '\0', file);
    fclose(file);
    return text;
}
