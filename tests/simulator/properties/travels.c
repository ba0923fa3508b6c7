/* Whoever is sent to one room arrives in that room. All whom the kiosk's `raid` sends are sent to
 * the same one, which is new, and `visit` sends a player to the one that they named. */
#include "simulator/cast.h"
#include "simulator/coverage.h"
#include "simulator/model/books.h"
#include "simulator/model/model.h"
#include "simulator/name.h"
#include "simulator/properties.h"
#include "simulator/run.h"
#include "json/reader.h"

/* The room of the raid that this change launches, or "". */
static struct name launched;

/* In this step, for each who has left a room and not yet entered the next: a digest of its id. */
static uint64_t between_rooms[PLAYER_COUNT];

/* Players name only these, and the server names the rest. */
static bool is_named(const char *room) {
    return text_starts_with(room, "camp");
}

static void follow_departure(const struct player_record *player) {
    const char *room = player->travel.room;
    if (!text_equal(player->travel.layout, "camp") || is_named(room)) return;
    REQUIRE(!books_get(KEY("visited", room)), RIGHT_ROOM,
            "%s is sent afresh to %s, which is not new.", player->id, room);
    if (launched.text[0]) {
        REQUIRE(text_equal(launched.text, room), RIGHT_ROOM, "One raid was sent to two rooms.");
        coverage_count(CASE_RAID_TOGETHER);
    }
    launched = name_of(room);
}

static void follow_player(const struct player_record *player) {
    struct key key = KEY("bound for", player->id);
    const struct entry *bound = books_get(key);
    uint64_t room = hash_text(0, player->room), to = hash_text(0, player->travel.room);
    uint64_t *goal = &between_rooms[player_index(player->id)];
    if (bound && room != model_room_digest(player->id)) *goal = bound->digest;
    if (*goal && player->room) {
        REQUIRE(*goal == room, RIGHT_ROOM, "%s was sent to one room, and is in %s.", player->id,
                player->room);
        books_put(KEY("visited", player->room), &(struct entry){0});
        if (is_named(player->room)) coverage_count(CASE_NAMED_ROOM);
        *goal = 0;
    }
    if (player->travel.room && (!bound || bound->digest != to)) follow_departure(player);
    books_put(key, player->travel.room ? &(struct entry){to} : NULL);
}

static void follow(const struct record *record) {
    if (record->kind == RECORD_PLAYER) follow_player(&record->player);
    /* One who does not come back in time leaves, and goes nowhere. */
    if (record->kind == RECORD_TIMER && record->timer.kind == TIMER_REJOIN && record->deleted)
        books_put(KEY("bound for", record->timer.name), NULL);
}

/* The news of a use follows the records of its change. */
static void end_launch(const struct event *event) {
    if (event->type == EVENT_USE) launched = name_of("");
}

/* Whoever did not arrive at once was taken out of the game on the way. */
static void forget_goals(void) {
    memset(between_rooms, 0, sizeof between_rooms);
}

static void check_named(enum client_kind hearer, const struct command *command,
                        const struct result *result) {
    (void)hearer;
    forget_goals();
    if (!text_equal(command->option, "visit") || result->refusal.reason || result->replayed) return;
    const char *room = json_text(command->params, "room", "");
    REQUIRE(model_room_digest(command->player) == hash_text(0, room), RIGHT_ROOM,
            "%s asked to visit %s, and is not there.", command->player, room);
}

const struct property travels_property = {
    .record = follow, .event = end_launch, .reply = check_named, .check = forget_goals};
