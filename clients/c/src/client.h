/* What the library's files share.
 *
 * Invariants:
 * (1) The game's `on_event` runs only from latch_raise_events(), when no change is half made.
 * (2) What the game or an event may point to is retired, not freed. The sweep that frees it is the
 *     last thing in a step, when no event is queued and every handle is up to date.
 * (3) A failed allocation leaves the mirrors safe to read, though perhaps behind. The step then
 *     closes the connection. Closing needs no memory, and nor do the events on which a game frees
 *     things: STATUS, ANSWERED, ENTER, EXIT, REMOVED and a use's last PHASE. */
#pragma once

#include "base/list.h"
#include "base/text.h"
#include "wire/decoder.h"
#include "wire/outbox.h"
#include "wire/records.h"

enum { WHY_SIZE = 256 };

/* A queued event. It lies in a block that is retired, or that outlasts the queue. */
struct notice {
    struct link link;
    struct latch_event event;
};

struct request;
/* One of `reply` and `error` is NULL, or both if it succeeded with nothing to send. */
typedef void answer_handler(struct request *request, const struct latch_reply_message *reply,
                            const struct latch_error *error);

struct request {
    struct link link; /* In the client's `requests`. */
    struct latch_client *client;
    struct player *player; /* NULL for a hello, and for an act on a room. */
    latch_request_id id;
    const char *type;
    struct latch_buffer body; /* Its JSON, without the id and the closing brace. */
    answer_handler *on_answer;
    struct use *use; /* What it is the press of. */
    int64_t deadline_ms;
    bool malformed;
    bool needs_key; /* It is to be given an idempotency key, and has none yet. */
    bool sent;      /* On the present socket. */
    bool looking;   /* A `refresh` goes in its place, whose answer completes the body. */
    bool silent;    /* The library made it, and the game hears nothing of it. */
    bool preparing; /* It is a stage in coming online, and lasts only as long as its socket. */

    /* For when it is answered. */
    struct notice answered;
    struct latch_error error;
    char key[LATCH_ID_SIZE], why[WHY_SIZE], reason[LATCH_ID_SIZE];
};

struct use {
    struct latch_use api;
    struct link link; /* In the player's `uses`, until it ends. */
    struct player *player;
    struct latch_buffer press; /* The body of the request that started it, once that is answered. */
    const char *press_type;
    bool awaiting_reply, shown, optimistic;
    char input[LATCH_ID_SIZE], predicted_state[LATCH_ID_SIZE];
    struct notice finished;
};

/* An object of a room. It stays the same block while its record is replaced. */
struct object {
    struct latch_object *record;
    struct link handles;
};

struct occupant {
    struct latch_occupant api;
    /* Where their body stands, if `placed`. It is kept since a pose may overtake an older message
     * about the body. */
    struct latch_vec3 body_pos, body_look;
    bool placed;
};

struct room {
    struct latch_room api;
    const void *snapshot, *rules, *solids, *vars; /* The messages that `api` points into. */
    struct latch_map objects, occupants;
    struct latch_map bodies; /* The ids of objects, by the player that each is. */
    struct link members;     /* The client's players who are there. */
    struct link listeners;   /* Those of a host's who hear its events. */
    struct link waiting;     /* Those whose view names an object that has not come. */
};

struct player {
    struct latch_player api;
    const char *acting; /* Their id on a host, whose messages must say whom they are for. */
    struct room *room;
    struct link member, listener, waiting; /* In the room's lists. */
    struct link unsettled, moving;         /* In the client's. */

    struct latch_move move; /* The one that waits, while `moving` is linked. */
    int64_t epoch;
    bool placed;     /* The server has said where they stand, so they may move. */
    bool travelling; /* They have left one room for another, whose snapshot has not come. */
    bool listening, departed, removing, retired;
    size_t requests, leaves, accepts; /* How many are unanswered. */
    struct request *looking;          /* Their later requests wait for this one. */
    struct latch_buffer rejoin;       /* The members of the last join that worked. */
    char detection[LATCH_ID_SIZE], tracking[LATCH_ID_SIZE]; /* From `configure`, or "". */

    struct latch_view view;
    const void *view_block; /* What `view` points into. */
    bool view_is_new;
    struct latch_map handles; /* By id. */
    const struct latch_menu_message *whole_menu;
    struct link uses;
    bool interacting;
    struct notice removed;
};

struct content {
    struct latch_map items, interactables;
    int64_t revision;
    char digest[LATCH_ID_SIZE]; /* "" unless it is true of the two maps. */
};

struct connection {
    enum latch_status status;
    enum { SOCKET_NONE, SOCKET_OPENING, SOCKET_OPEN } socket;
    bool reported_open, reported_lost;
    char why_lost[WHY_SIZE];
    char *url, *token, *guest, *guest_token, *guest_to_link;
    struct latch_decoder decoder;
    struct latch_outbox outbox;
    size_t preparing; /* How many such requests are unanswered. */
    int failures;
    bool pinged;
    int64_t retry_at_ms, moves_at_ms; /* On the game's clock. */
    int64_t heard_ms;                 /* On the clock of deadlines. */
    int64_t server_ahead_ms;
    uint64_t random;
};

struct latch_client {
    struct latch_heap heap;
    struct latch_options options; /* With defaults filled in. Its texts are NULL. */
    struct connection connection;

    /* The game's clock without its steps back, and that of deadlines, which stands still while the
     * game does. */
    int64_t now_ms, awake_ms;
    int64_t given_ms; /* The game's clock, as the last step was given it. */
    bool has_time, stepping, destroyed;
    struct link notices;
    struct notice out_of_memory;
    bool status_untold; /* There was no memory for the last STATUS event. */

    struct link requests; /* In the order in which they were made, and so of their deadlines. */
    struct latch_map requests_by_id;
    latch_request_id last_id;
    char key_prefix[LATCH_ID_SIZE / 2]; /* "" until the first login. */

    struct content content;
    struct latch_map rooms;
    struct latch_map players; /* By `acting`, so a client's own is under "". */
    struct link unsettled, moving;
};

/* Each public struct is the first member of the library's own. */
static inline struct player *player_of(const struct latch_player *player) {
    return (struct player *)player;
}

static inline struct latch_heap *heap_of(const struct player *player) {
    return &player->api.client->heap;
}

/* client.c */
void latch_queue(struct latch_client *client, struct notice *notice, struct latch_event event);
void latch_emit(struct latch_client *client, struct latch_event event);
/* Sets the event's player. */
void latch_tell(struct player *player, struct latch_event event);
/* Repeats an event of the connection for each of a host's players who listens. */
void latch_tell_listeners(struct latch_client *client, struct latch_event event);
/* A copy that lasts to the end of the step. NULL for NULL, or if memory has run out. */
const char *latch_lend_text(struct latch_client *client, const char *text);
void latch_raise_events(struct latch_client *client);

/* connection.c */
void latch_connection_tick(struct latch_client *client);
void latch_connection_receive(struct latch_client *client, const void *frame, size_t size,
                              bool binary);
void latch_connection_flush(struct latch_client *client);
void latch_connection_lose(struct latch_client *client, const struct latch_error *error);
/* `error` is NULL if the game asked. `notice` is for the STATUS event, or NULL to allocate one. */
void latch_connection_close(struct latch_client *client, const struct latch_error *error,
                            struct notice *notice);
void latch_connection_closing(struct latch_client *client,
                              const struct latch_closing_message *closing);
void latch_connection_prepared(struct latch_client *client);
void latch_send_move(struct player *player);

/* requests.c. A request is begun, given the rest of its body, and then submitted or answered. */
struct request *latch_request_begin(struct latch_client *client, struct player *player,
                                    const char *type, answer_handler *on_answer);
/* Begins one with the members of a request's struct. It is given a key if it takes one and has
 * none. */
struct request *latch_request_of(struct latch_player *player, const char *type,
                                 const struct latch_layout *layout, const void *fields,
                                 answer_handler *on_answer);
/* These two take NULL, which is what beginning gives when memory has run out. */
latch_request_id latch_request_submit(struct request *request);
void latch_request_prepare(struct request *request);
void latch_request_answer(struct request *request, const struct latch_reply_message *reply,
                          const struct latch_error *error);
/* Sends a request whose look is over, now that its body is whole. */
void latch_request_resume(struct request *request);
void latch_requests_start_keys(struct latch_client *client, int64_t server_now_ms);
void latch_requests_receive(struct latch_client *client, latch_request_id id,
                            const struct latch_reply_message *reply);
void latch_requests_send_all(struct latch_client *client);
void latch_requests_expire(struct latch_client *client);
/* The socket is gone. Those that were preparing are dropped, and the rest count as unsent. */
void latch_requests_unsend(struct latch_client *client, const struct latch_error *error);
void latch_requests_fail_all(struct latch_client *client, const struct latch_error *error);
struct latch_error latch_error_of(const struct latch_reply_message *reply);

/* messages.c */
void latch_apply_message(struct latch_client *client, struct latch_json json);

/* content.c */
void latch_content_apply(struct latch_client *client, const struct latch_content_message *message);
void latch_content_load(struct latch_client *client, const char *saved);

/* room.c */
void latch_announce(struct latch_client *client, const struct room *room, struct latch_event event);
/* These two return true if they have kept the message's block. */
bool latch_room_start(struct latch_client *client, const struct latch_room_message *message,
                      struct player *newcomer);
bool latch_room_apply(struct latch_client *client, struct room *room,
                      const struct latch_message *message);
void latch_room_forget(struct latch_client *client, struct room *room);
/* `look` may be NULL. */
void latch_room_place_body(struct room *room, const char *player, struct latch_vec3 pos,
                           const struct latch_vec3 *look);

/* player.c */
struct player *latch_player_create(struct latch_client *client, const char *acting);
void latch_player_name(struct player *player, const char *id);
void latch_player_retire(struct player *player);
/* Has them settled once the whole frame is applied. */
void latch_player_touch(struct player *player);
void latch_player_settle(struct player *player);
void latch_player_enter(struct player *player, struct room *room);
void latch_player_place(struct player *player, struct latch_vec3 pos, int64_t epoch);
void latch_player_depart(struct player *player, const char *cause);
void latch_player_rejoin(struct player *player);
void latch_player_disconnected(struct player *player);

/* handles.c */
/* Takes the block that the view points into. An empty view needs none, and no memory. */
void latch_handles_see(struct player *player, const void *block, struct latch_view view);
void latch_handles_see_reply(struct player *player, const struct latch_reply_message *reply);
void latch_handles_update(struct player *player);
/* What the game's answers make of a row's `client` and `client_usable`. Only one that passes is
 * shown. */
enum verdict { ROW_PASSES, ROW_UNUSABLE, ROW_HIDDEN };
enum verdict latch_judge_row(const struct latch_handle *handle, const char *const *conditions,
                             size_t count, const char *const *usable, size_t usable_count);
/* For when the object's record has changed or moved, and for when it has gone. */
void latch_handles_follow(struct object *object);
void latch_handles_touch(struct object *object);

/* presses.c */
void latch_press_looked(struct request *request, const struct latch_reply_message *reply);

/* uses.c */
/* It is not shown until it enters a phase. With a request, it follows that press. */
struct use *latch_use_create(struct player *player, struct request *request);
/* Starts it now, if it is optimistic and no other is running. */
void latch_use_predict(struct use *use, int64_t duration_ms);
void latch_uses_receive(struct player *player, const struct latch_use_message *message);
/* The rest of their events will not come. */
void latch_uses_lose_track(struct player *player, const char *cause);
const char *latch_predicted_state(const struct player *player, const char *object);

/* windows.c: the container, the dialogue, the menu and the trade. These take a message's block. */
void latch_show_menu(struct player *player, const struct latch_menu_message *menu);
void latch_show_trade(struct player *player, const struct latch_trade_message *trade);
void latch_filter_menu(struct player *player);
void latch_close_menu(struct player *player, const char *cause);
/* Its last message will not come. If it may have completed, the outcome is left unsaid. */
void latch_lose_trade(struct player *player, const char *cause, bool may_have_completed);
/* Closes the container and the dialogue: those of one object, or with NULL any. */
void latch_close_opened(struct player *player, const char *object);
