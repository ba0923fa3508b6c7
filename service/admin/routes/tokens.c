/* Tokens for the game port, and what the playground needs to find it. */
#include "admin/routes/routes.h"
#include "auth/token.h"
#include "base/text.h"
#include "json/tree.h"

enum { TOKEN_LIFE_DEFAULT_S = 3600, PLAY_TOKEN_LIFE_S = 12 * 3600 };

/* A designer may play only as those whose ids start so, never as one of the studio's players. */
static const char test_player_prefix[] = TEST_PLAYER_ID_PREFIX;

static void reply_token(struct request *request, const char *player, struct token_claims claims,
                        int64_t life_s) {
    const char *room = json_text(request->json, "room", NULL);
    const char *name = json_text(request->json, "name", "");
    if (!player_id_valid(player)) {
        reply_error(request, REASON_BAD_REQUEST,
                    "A player's id is 1 to %d bytes of printable text, with no '/'.",
                    PLAYER_ID_BYTES_MAX);
        return;
    }
    if (room && !id_valid(room)) {
        reply_error(request, REASON_BAD_REQUEST, "\"%s\" cannot be a room's id.", room);
        return;
    }
    text_copy(claims.subject, sizeof claims.subject, player);
    text_copy(claims.name, sizeof claims.name, name);
    text_copy(claims.room, sizeof claims.room, room);
    claims.expires_s = app_utc_ms(request->admin->app) / 1000 + life_s;
    char *token = token_sign(request->admin->options.token_secrets, &claims);

    write_object(&request->writer, NULL);
    write_text(&request->writer, "token", token);
    write_text(&request->writer, "player", player);
    write_integer(&request->writer, "expires_ms", claims.expires_s * 1000);
    write_object_end(&request->writer);
    free(token);
    reply_ok(request);
}

void handle_create_token(struct request *request) {
    const char *player = json_text(request->json, "player", "");
    bool host = text_equal(json_text(request->json, "role", NULL), "host");
    /* An exchange passes on ids that a provider gave it, and none of those may take over a guest.
     */
    if (request->caller.role == ROLE_LOGIN && (host || text_starts_with(player, GUEST_ID_PREFIX))) {
        reply_error(request, REASON_FORBIDDEN,
                    "A token for a %s needs the admin role, and yours is login.",
                    host ? "host" : "guest's id");
        return;
    }
    if (host) request_log_body(request); /* Players' tokens are too many to be worth a line each. */
    reply_token(request, player, (struct token_claims){.host = host},
                json_integer(request->json, "ttl_s", TOKEN_LIFE_DEFAULT_S));
}

static bool is_test_player(struct request *request, const char *player) {
    return text_starts_with(player, test_player_prefix) ||
           reply_error(request, REASON_FORBIDDEN, "A test player's id starts with \"%s\".",
                       test_player_prefix);
}

void handle_create_play_token(struct request *request) {
    char id[GENERATED_ID_SIZE];
    app_generate_id(request->admin->app, id);
    const char *player = json_text(request->json, "player",
                                   arena_format(&request->arena, "%s%s", test_player_prefix, id));
    if (is_test_player(request, player))
        reply_token(request, player, (struct token_claims){0}, PLAY_TOKEN_LIFE_S);
}

/* The one action that a designer may apply. The body becomes that of an ordinary `act`. */
void handle_teleport_test_player(struct request *request) {
    request->id = json_text(request->json, "player", "");
    if (!is_test_player(request, request->id)) return;
    cJSON *pos = cJSON_DetachItemFromObjectCaseSensitive(request->json, "pos");
    if (pos) { /* A request that is relayed comes here more than once. */
        cJSON *teleport = tree_append(cJSON_AddArrayToObject(request->json, "actions"));
        cJSON_AddStringToObject(teleport, "type", "teleport");
        cJSON_AddItemToObject(teleport, "pos", pos);
    }
    handle_command(request);
}

void handle_get_play(struct request *request) {
    struct writer *writer = &request->writer;
    bool guests = request->admin->options.guests;
    write_object(writer, NULL);
    write_text(writer, "game_url", origin_game_url(request));
    write_bool(writer, "guests", guests);
    write_array(writer, "layouts");
    const struct catalogue *catalogue = app_catalogue(request->admin->app);
    bool may_read =
        request->caller.kind != CALLER_NOBODY && role_includes(request->caller.role, ROLE_VIEWER);
    /* In the pack's order, where a new layout comes last: the playground opens the first. */
    JSON_EACH(source, guests || may_read ? json_get(catalogue->pack, "layouts") : NULL) {
        const struct layout *layout = catalogue_layout(catalogue, json_text(source, "id", ""));
        if (!layout->on_demand || !layout->entry || layout->definition.archived) continue;
        write_object(writer, NULL);
        write_text(writer, "id", layout->definition.id);
        write_text(writer, "name", json_text(source, "name", layout->definition.id));
        write_object_end(writer);
    }
    write_array_end(writer);
    write_object_end(writer);
    reply_ok(request);
}
