/* Messages are found by their first bytes, not parsed: the generator must cost less than the server
 * that it measures. A request's id is its player's number, and a host's ping is minus its moves. */
#include "auth/token.h"
#include "base/text.h"
#include "load.h"
#include "json/writer.h"

#include <time.h>

enum { HOST_PLAYERS = 64 };

static struct buffer out;

static bool hosting(void) {
    return settings.dialect->players_per_link > 1;
}

static void begin(struct writer *writer, const char *type, const struct player *player) {
    write_object(writer, NULL);
    write_text(writer, "type", type);
    if (player && hosting()) write_text(writer, "player", player->id);
}

static void finish(struct writer *writer, struct link *link) {
    write_object_end(writer);
    link_send(link, false, out.bytes, out.size);
    out.size = 0;
    writer->needs_comma = false;
}

static void say_hello(struct link *link) {
    struct token_claims claims = {.host = hosting(), .expires_s = time(NULL) + 3600};
    text_copy(claims.subject, sizeof claims.subject, link->players->id);
    char *token = token_sign(&(struct token_secrets){settings.token_secret}, &claims);
    struct writer writer = {&out};
    link_open(link, "/");
    begin(&writer, "hello", NULL);
    write_integer(&writer, "protocol", 1);
    write_text(&writer, "token", token);
    if (settings.dialect->compact) write_text(&writer, "wire", "compact");
    finish(&writer, link);
    free(token);
}

static void join(struct link *link) {
    struct writer writer = {&out};
    for (struct player *player = link->players; player < link->players + link->player_count;
         player++) {
        char room[NAME_SIZE];
        text_format(room, sizeof room, "%s_%d", settings.layout,
                    player->number / settings.room_players);
        begin(&writer, "join", player);
        write_integer(&writer, "id", player->number);
        write_text(&writer, "room", room);
        write_text(&writer, "layout", settings.layout);
        write_bool(&writer, "poses", !hosting());
        finish(&writer, link);
    }
}

static void write_move(struct writer *writer, const struct player *player) {
    begin(writer, "move", player);
    write_vec3(writer, "pos", player_pos(player));
    write_vec3(writer, "look", player_look(player));
}

static void move(struct link *link) {
    struct writer writer = {&out};
    write_move(&writer, link->players);
    finish(&writer, link);
}

/* A host hears no poses. The reply to a ping shows that the moves before it were dealt with. */
static void ping(struct link *link) {
    struct writer writer = {&out};
    begin(&writer, "ping", NULL);
    write_integer(&writer, "id", -(link->players->moves + 1));
    finish(&writer, link);
}

static void move_all(struct link *link) {
    struct writer writer = {&out};
    write_object(&writer, NULL);
    write_array(&writer, "messages");
    for (int i = 0; i < link->player_count; i++) {
        write_move(&writer, &link->players[i]);
        write_object_end(&writer);
    }
    write_array_end(&writer);
    finish(&writer, link);
    ping(link);
}

static void move_all_compactly(struct link *link) {
    compact_move(link);
    ping(link);
}

static void run_errand(struct player *player) {
    char key[2 * NAME_SIZE], winch[NAME_SIZE];
    struct writer writer = {&out};
    begin(&writer, player->errand == ERRAND_DROP ? "drop" : "interact", player);
    write_integer(&writer, "id", player->number);
    if (player->errand == ERRAND_DROP) {
        write_text(&writer, "instance", player->instance);
    } else if (player->errand == ERRAND_PICK_UP) {
        write_text(&writer, "object", player->dropped);
        write_text(&writer, "option", "pick_up");
    } else {
        text_format(winch, sizeof winch, "winch_%.0f_%.0f", player->middle.x, player->middle.z);
        write_text(&writer, "object", winch);
        write_text(&writer, "option", "wind");
    }
    text_format(key, sizeof key, "%.8s-%d", player->id, player->errands);
    write_text(&writer, "idempotency_key", key);
    finish(&writer, player->link);
}

/* What follows the first `mark` in the bytes up to `end`, or NULL. */
static const char *after(const char *at, const char *end, const char *mark) {
    const char *found = memmem(at, end - at, mark, strlen(mark));
    return found ? found + strlen(mark) : NULL;
}

static void take_name(char name[NAME_SIZE], const char *at) {
    if (!at) fail("A reply lacks a field.");
    text_format(name, NAME_SIZE, "%.*s", (int)strcspn(at, "\""), at);
}

static struct vec3 take_pos(const char *at) {
    if (!at) fail("A reply lacks its position.");
    char *rest;
    double x = strtod(at, &rest), y = strtod(rest + 1, &rest), z = strtod(rest + 1, &rest);
    return (struct vec3){x, y, z};
}

/* A player's inventory comes just before the reply to their join. */
static void hear_inventories(struct link *link, const char *at, const char *end) {
    while ((at = after(at, end, "\"instances\":[{\"id\":\""))) take_name(link->instance, at);
}

static void hear_reply(struct link *link, const char *since, const char *at, const char *end) {
    if (memcmp(at, "\"id\":", strlen("\"id\":")) != 0)
        fail("A move or a hello was refused: %.*s", (int)MIN(end - at, 200), at);
    char *rest;
    long id = strtol(at + strlen("\"id\":"), &rest, 10);
    if (id < 0) {
        for (int i = 0; i < link->player_count; i++) heard_moves(&link->players[i], -id);
        return;
    }
    struct player *player = player_numbered(id);
    bool ok = memcmp(rest, ",\"ok\":true", strlen(",\"ok\":true")) == 0;
    if (ok && player->errand == ERRAND_JOIN) {
        hear_inventories(link, since, at);
        take_name(player->instance, link->instance);
        heard_seat(player, take_pos(after(at, end, "\"pos\":[")));
    } else if (ok && player->errand == ERRAND_DROP) {
        take_name(player->dropped, after(at, end, "\"object\":\""));
    }
    heard_reply(player, ok);
}

static void hear_commit(struct player *player, const char *at, const char *end) {
    char mark[128];
    text_format(mark, sizeof mark, "_%.0f_%.0f\",\"option\":\"wind\",\"phase\":\"committed\"",
                player->middle.x, player->middle.z);
    if (after(at, end, mark)) heard_commit(player);
}

static void hear_poses(struct link *link, const char *at, const char *end) {
    while ((at = after(at, end, "\"poses\":["))) {
        const char *last = after(at, end, "}]");
        score.pose_messages++;
        for (const char *pos = at; last && (pos = after(pos, last, "\"pos\":["));) {
            struct vec3 point = take_pos(pos);
            heard_pose(link, point.x, point.z);
        }
    }
}

void latch_hear(struct link *link, const char *text, size_t size) {
    const char *end = text + size, *since = text;
    if (link->watches && !hosting()) hear_poses(link, text, end);
    for (const char *at; (at = after(since, end, "{\"type\":\"reply\",")); since = at)
        hear_reply(link, since, at, end);
    if (link->players[link->player_count - 1].errand == ERRAND_JOIN)
        hear_inventories(link, since, end);
    if (link->players->holding) hear_commit(link->players, text, end);
}

const struct dialect json_dialect = {"json", 1,    false,      say_hello,
                                     join,   move, run_errand, latch_hear};
const struct dialect json_host_dialect = {"json_host", HOST_PLAYERS, false,      say_hello,
                                          join,        move_all,     run_errand, latch_hear};
const struct dialect compact_dialect = {"compact",    1,          true,        say_hello, join,
                                        compact_move, run_errand, compact_hear};
const struct dialect compact_host_dialect = {"compact_host", HOST_PLAYERS, true,
                                             say_hello,      join,         move_all_compactly,
                                             run_errand,     compact_hear};
