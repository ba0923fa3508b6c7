/* latch.h - a client of the Latch service, for any engine. docs/client-c.md is its manual.
 *
 * It opens no socket, starts no thread, reads no clock and has no global state. The game hands it
 * frames and the time, and it hands back frames and events.
 *
 * Threads.    Use each client from one thread at a time. Clients share nothing.
 * Steps.      latch_tick(), latch_receive_text() and latch_receive_binary() are the steps. Events
 *             are raised only within a step, when the mirrors are whole, and never from the call
 *             that causes them.
 * Callbacks.  `on_event` may call anything but a step. `condition` may call only what takes a const
 *             pointer. A socket's functions may call only latch_socket_opened() and
 *             latch_socket_lost(). None of them may throw or longjmp.
 * Ownership.  What the game passes is copied before the call returns. What the library gives is the
 *             library's, and read-only but for `user`. It lasts until the running step returns or,
 *             outside one, the next. A player and a handle last longer: see each.
 * Texts       are UTF-8, and end in a NUL.
 */
#ifndef LATCH_CLIENT_H
#define LATCH_CLIENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Values ---- */

/* An id and its NUL. */
enum { LATCH_ID_SIZE = 65 };

/* Metres, with +Y up. */
struct latch_vec3 {
    double x, y, z;
};

/* One value's JSON, with no NUL after it. Its size is 0 if it is absent. This is how free-form data
 * comes, such as `props`: read it with the functions below, or with the engine's own parser. */
struct latch_json {
    const char *text;
    size_t size;
};

enum latch_json_type {
    LATCH_JSON_ABSENT,
    LATCH_JSON_NULL,
    LATCH_JSON_FALSE,
    LATCH_JSON_TRUE,
    LATCH_JSON_NUMBER,
    LATCH_JSON_STRING,
    LATCH_JSON_ARRAY,
    LATCH_JSON_OBJECT
};

/* struct latch_json_cursor each = latch_json_begin(json);
 * while (latch_json_next(&each)) use(each.name, each.value);    An element's name is absent. */
struct latch_json_cursor {
    struct latch_json name, value;
    const char *at, *end;
};

enum latch_json_type latch_json_type_of(struct latch_json json);
struct latch_json latch_json_member(struct latch_json object, const char *name);
struct latch_json_cursor latch_json_begin(struct latch_json container);
bool latch_json_next(struct latch_json_cursor *cursor);
double latch_json_number(struct latch_json json, double otherwise);
/* Whether it is a string with that text. */
bool latch_json_is(struct latch_json json, const char *text);
/* As snprintf(): writes what fits and a NUL, and returns the whole size. Any other type is "". */
size_t latch_json_string(struct latch_json json, char *text, size_t capacity);

/* An entry of a map such as `vars` or `attributes`. `text` is NULL if it is a number. */
struct latch_value {
    const char *name;
    const char *text;
    double number;
};

/* NULL if there is none of that name. */
const struct latch_value *latch_find_value(const struct latch_value *values, size_t count,
                                           const char *name);

/* The answer to one question of an `ask`: the first of `text`, `pos` and `json` that is not NULL,
 * or else `count`. */
struct latch_param {
    const char *name;
    int64_t count;
    const char *text; /* Also an instance's id. */
    const struct latch_vec3 *pos;
    const double *yaw_deg; /* With `pos`, which way what is built there faces. */
    const char *json;
};

/* ---- Mirrors: what the server has said ---- */

/* Names a request in its LATCH_EVENT_ANSWERED. Never 0, which says that memory has run out. */
typedef int64_t latch_request_id;

/* Somebody in a room. */
struct latch_occupant {
    const char *player, *name;
    struct latch_vec3 pos, look;
    const struct latch_appearance_message *appearance; /* NULL if they have had nothing to show. */
    const struct latch_use_message *use;               /* NULL unless one is running. */
};

/* Each snapshot makes a new one. */
struct latch_room {
    const char *id, *layout;
    const struct latch_rules *rules;
    const struct latch_solid *solids;
    size_t solids_count;
    const struct latch_value *vars;
    size_t vars_count;
};

/* One object in a player's view, after the game's conditions. It lasts from LATCH_EVENT_ENTER to
 * the end of the step that raises LATCH_EVENT_EXIT. */
struct latch_handle {
    void *user; /* The game's own. It is set to NULL after LATCH_EVENT_EXIT. */
    struct latch_player *player;
    const char *id;
    const struct latch_object *object;
    struct latch_vec3 anchor; /* Where a prompt pins. On a player, it follows their pose. */
    const char *state;        /* The object's, or the one that a press predicts; or NULL. */
    const char *side;         /* Or NULL. */
    const char *reason;       /* Why it is not usable; or NULL. */
    const struct latch_row *rows;
    size_t rows_count;
    bool visible, usable, focused, has_menu;
};

/* A player's running of one option, or a held use of an item. Every one that starts finishes. */
struct latch_use {
    latch_request_id request;   /* The press; 0 if it was started elsewhere, as by a host. */
    char id[LATCH_ID_SIZE];     /* "" until the server has agreed. */
    char object[LATCH_ID_SIZE]; /* "" for the player's own option, and for an item. */
    char option[LATCH_ID_SIZE];
    char phase[LATCH_ID_SIZE];
    char outcome[LATCH_ID_SIZE]; /* "" until it has finished. */
    char cause[LATCH_ID_SIZE];   /* Why it ended early: the server's cause, or an error's reason. */
    bool predicted, committed;
    /* All that the server has said of it, such as `spot` and `payload`; NULL if nothing. */
    const struct latch_use_message *details;
    int64_t duration_ms;               /* 0 if it is instant, or a channel. */
    int64_t acting_since_ms, ended_ms; /* On the server's clock; 0 until then. */
};

/* It lasts as long as its client or, on a host, until LATCH_EVENT_REMOVED. */
struct latch_player {
    void *user; /* The game's own. */
    struct latch_client *client;
    const char *id;                /* "" until a player's own client has logged in. */
    const struct latch_room *room; /* Or NULL. */
    struct latch_vec3 pos;         /* As last reported, or corrected. */

    const struct latch_inventory_message *inventory; /* These two are never NULL. */
    const struct latch_character_message *character;
    const struct latch_container_message *container; /* These are NULL when closed. */
    const struct latch_dialogue_message *dialogue;
    const struct latch_menu_message *menu; /* Without the rows that fail `condition`. */
    const struct latch_trade_message *trade;
    const struct latch_use *use; /* The one that is running, or predicted; or NULL. */

    struct latch_handle *const *handles; /* In the order of focus. */
    size_t handles_count;
    struct latch_handle *focus;   /* Or NULL. */
    const struct latch_row *rows; /* The prompt to show: those of the focus. */
    size_t rows_count;
};

/* ---- Events ---- */

enum latch_status { LATCH_CLOSED, LATCH_CONNECTING, LATCH_ONLINE, LATCH_RECONNECTING };

/* The library's own reasons. After any of them, a request may or may not have taken effect. */
#define LATCH_REASON_TIMEOUT "timeout"
#define LATCH_REASON_DISCONNECTED "disconnected"
#define LATCH_REASON_OUT_OF_MEMORY "out_of_memory"

/* A refusal, a request that got no answer, or why a connection ended. */
struct latch_error {
    const char *reason;  /* A LATCH_REASON_, or the reason of a `closing` message. */
    const char *message; /* For developers. */
    const char *request; /* The type of the message that failed; or NULL. */
    /* Repeat the request with this to learn its outcome, with no second effect. Or NULL. */
    const char *idempotency_key;
    const struct latch_reply_message *reply; /* With `reason_tag` and `detail`; or NULL. */
};

/* Each names the members of the event that it sets, besides `player`. A game should pass over a
 * type that it does not know. */
enum latch_event_type {
    /* Of the connection. On a host, `player` is NULL. */
    LATCH_EVENT_STATUS,  /* status; error, if it is lost or closed other than by the game */
    LATCH_EVENT_CONTENT, /* The items or interactables changed. */
    LATCH_EVENT_MESSAGE, /* message: any but a reply or `closing`, whole, once it is applied */

    /* Of a room, with `room`. A host hears each once, with a NULL `player`: see latch_listen(). */
    LATCH_EVENT_ROOM, /* Clear the scene. Each of a host's players also hears it on entering. */
    LATCH_EVENT_RULES,
    LATCH_EVENT_SOLIDS,
    LATCH_EVENT_VARS,
    LATCH_EVENT_OBJECT,         /* object, by_range: it appeared or changed */
    LATCH_EVENT_OBJECT_REMOVED, /* object, by_range; cause, if the server says */
    LATCH_EVENT_PLAYER_JOINED,  /* occupant, by_range */
    LATCH_EVENT_PLAYER_LEFT,    /* occupant, by_range */
    LATCH_EVENT_POSE,           /* occupant */
    LATCH_EVENT_APPEARANCE,     /* occupant */
    LATCH_EVENT_USE,            /* message: anybody's use entered a phase */
    LATCH_EVENT_CUE,            /* message. On a host, `player` is set if it is meant for one. */

    /* Of a player. Where nothing is named, read the player's mirror of that name. */
    LATCH_EVENT_CORRECTION, /* pos: put the player there. It also follows a join. */
    LATCH_EVENT_LEFT,       /* room, cause */
    LATCH_EVENT_INVENTORY,
    LATCH_EVENT_CHARACTER,
    LATCH_EVENT_CONTAINER,
    LATCH_EVENT_DIALOGUE,
    LATCH_EVENT_MENU, /* cause, when it closes */
    LATCH_EVENT_TRADE,
    LATCH_EVENT_TRADE_ENDED, /* trade, with no `outcome` if that cannot be known */
    LATCH_EVENT_FOCUS,       /* handle, previous: either may be NULL */
    LATCH_EVENT_ROWS,
    LATCH_EVENT_INTERACTING, /* on */
    LATCH_EVENT_PHASE,       /* use, as it was then; handle, if the object has one */
    LATCH_EVENT_REFUSED,  /* error, of any request or move; request; handle, if one was pressed */
    LATCH_EVENT_ANSWERED, /* request, once for each; error, or else any reply and use */
    LATCH_EVENT_REMOVED,  /* The host has forgotten the player. */

    /* Of a handle, with `handle`. */
    LATCH_EVENT_ENTER, /* It is filled in. VISIBLE and USABLE follow, even if they are false. */
    LATCH_EVENT_EXIT,
    LATCH_EVENT_HANDLE_STATE,
    LATCH_EVENT_HANDLE_SIDE,
    LATCH_EVENT_HANDLE_VISIBLE, /* on */
    LATCH_EVENT_HANDLE_USABLE,  /* on */
    LATCH_EVENT_HANDLE_ROWS,
    LATCH_EVENT_HANDLE_FOCUSED /* on */
};

struct latch_event {
    enum latch_event_type type;
    enum latch_status status;
    struct latch_player *player;
    const struct latch_room *room;
    struct latch_handle *handle, *previous;
    const struct latch_object *object;
    const struct latch_occupant *occupant;
    const struct latch_use *use;
    const struct latch_trade_message *trade;
    const struct latch_message *message;
    const struct latch_reply_message *reply;
    const struct latch_error *error;
    const char *cause;
    struct latch_vec3 pos;
    latch_request_id request;
    bool on;
    bool by_range; /* Nothing has happened to it: it has only come into or gone out of range. */
};

/* ---- The client ---- */

/* `allocate` returns memory aligned as malloc() does, or NULL. */
struct latch_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void *user;
};

/* The game's WebSocket. There is one at a time: each `open` is followed by one `close`, also if it
 * never opened or was lost. After `close`, report nothing more of that socket. */
struct latch_socket {
    void (*open)(void *user, const char *url);
    /* One whole frame. Copy the bytes, and keep the frames in order. */
    void (*send)(void *user, const char *bytes, size_t size, bool binary);
    void (*close)(void *user);
    void *user;
};

/* A condition that the game does not know passes, whether or not it is negated. */
enum latch_answer { LATCH_UNKNOWN, LATCH_NO, LATCH_YES };

/* Begin with zeroes, which stand for the defaults. */
struct latch_options {
    const char *url;           /* The game port, such as ws://127.0.0.1:7420. */
    const char *token;         /* Or else: */
    const char *guest;         /* a name to show, on a server that allows guests. */
    const char *link_guest;    /* With `token`: the token of a guest who has now signed in. */
    const char *saved_content; /* From latch_export_content() in an earlier run. */
    bool host;                 /* It is a dedicated server, with a host's token. */
    bool json_only;            /* The socket carries only text, or its frames are to be read. */
    bool no_reconnect;

    struct latch_socket socket;
    struct latch_allocator allocator; /* By default, malloc() and free(). */
    void (*on_event)(void *user, const struct latch_event *event);
    /* Answers a `client` condition. A new handle is asked about before its LATCH_EVENT_ENTER. */
    enum latch_answer (*condition)(void *user, const char *name, const struct latch_handle *handle);
    void *user; /* For those two. */

    uint64_t seed;              /* Any random number. It keeps clients from reconnecting in step. */
    size_t memory_max_bytes;    /* 512 MiB */
    int32_t move_interval_ms;   /* 100: the least time between moves */
    int32_t request_timeout_ms; /* 15,000, reconnections included */
    int32_t silence_ms;         /* 10,000: a server that ignores pings so long is lost */
    int32_t reconnect_min_ms;   /* 250: the first delay, which then doubles */
    int32_t reconnect_max_ms;   /* 5,000 */
};

/* NULL if an option is wrong or memory has run out. Any `problem` is then set to say which. */
struct latch_client *latch_create(const struct latch_options *options, const char **problem);
/* Closes the socket and frees everything, with no more events. It takes NULL. */
void latch_destroy(struct latch_client *client);

/* Logs in. The first attempt is not repeated, so that a wrong address shows at once. */
void latch_connect(struct latch_client *client);
/* The server keeps a player's place for `rejoin_ms`. Leave first to give it up. */
void latch_disconnect(struct latch_client *client);
/* For later logins. To renew a token for each, call this before latch_socket_opened(). */
void latch_set_token(struct latch_client *client, const char *token);

/* Call it every frame, best after the game's own calls: it is a step that sends what they made.
 * `now_ms` is any clock. A step back counts as no time, and a long gap not towards deadlines. */
void latch_tick(struct latch_client *client, int64_t now_ms);
/* One whole message of the WebSocket, with its fragments joined. */
void latch_receive_text(struct latch_client *client, int64_t now_ms, const char *text, size_t size);
void latch_receive_binary(struct latch_client *client, int64_t now_ms, const void *bytes,
                          size_t size);
/* These only take note, for the next step. `why` may be NULL. */
void latch_socket_opened(struct latch_client *client);
void latch_socket_lost(struct latch_client *client, const char *why);

enum latch_status latch_client_status(const struct latch_client *client);
/* Pass it as `token` in a later run, for a guest to come back as the same player. Or NULL. */
const char *latch_guest_token(const struct latch_client *client);
/* As of the last step. It is the clock of `acting_since_ms` and `spoils_ms`. */
int64_t latch_server_now_ms(const struct latch_client *client);
size_t latch_memory_bytes(const struct latch_client *client);

/* The player of a client that is no host; otherwise NULL. */
struct latch_player *latch_own_player(const struct latch_client *client);
/* A host's player, who is made on first mention. NULL if it is no host, or memory has run out. */
struct latch_player *latch_hosted_player(struct latch_client *client, const char *id);
/* Has a host's player hear, each as an event of their own, what the host hears of the connection
 * and of their room. Leave it off for a crowd: it multiplies the events. */
void latch_listen(struct latch_player *player, bool on);
/* Takes a host's player out of their room and then, unless that fails, forgets them. */
latch_request_id latch_remove_player(struct latch_player *player);

/* ---- Reading ---- */

/* Each latch_find_ gives NULL if there is none, and each _at gives NULL past the last, so:
 *     for (size_t i = 0; (object = latch_object_at(room, i)); i++) */
const struct latch_item *latch_find_item(const struct latch_client *client, const char *id);
const struct latch_item *latch_item_at(const struct latch_client *client, size_t index);
const struct latch_interactable *latch_find_interactable(const struct latch_client *client,
                                                         const char *id);
const struct latch_interactable *latch_interactable_at(const struct latch_client *client,
                                                       size_t index);
int64_t latch_content_revision(const struct latch_client *client);
/* Keep it for `saved_content`, and the server will send only what has changed. Or NULL. */
const char *latch_export_content(struct latch_client *client);

const struct latch_room *latch_find_room(const struct latch_client *client, const char *id);
const struct latch_room *latch_room_at(const struct latch_client *client, size_t index);
const struct latch_object *latch_find_object(const struct latch_room *room, const char *id);
const struct latch_object *latch_object_at(const struct latch_room *room, size_t index);
const struct latch_occupant *latch_find_occupant(const struct latch_room *room, const char *player);
const struct latch_occupant *latch_occupant_at(const struct latch_room *room, size_t index);
/* The object that a player is, if the rules make them one. Its `pos` and `yaw_deg` follow them. */
const struct latch_object *latch_find_body(const struct latch_room *room, const char *player);
/* `what` is "movement", which smoke does not block, or "sight", which glass does not. */
bool latch_solid_blocks(const struct latch_solid *solid, const char *what);

/* The object's handle or, for a part with `merge_rows`, the one that shows its rows. */
struct latch_handle *latch_find_handle(const struct latch_player *player, const char *object);
/* The first usable row on that input, or else the first. A NULL input is "interact". */
const struct latch_row *latch_find_row(const struct latch_handle *handle, const char *input);
/* How full a hold's bar is, from 0 to 1. A channel has no known end, and stays at 0. */
double latch_progress(const struct latch_player *player, const struct latch_use *use);

/* The stack in hand, or NULL. */
const struct latch_instance *latch_held(const struct latch_player *player);
const struct latch_instance *latch_held_by(const struct latch_room *room, const char *player);
/* 0 for a currency that the player has never had. */
double latch_balance(const struct latch_player *player, const char *currency);
/* An attribute's maximum, as effects have moved it. */
double latch_max_of(const struct latch_player *player, const char *attribute, double otherwise);
/* Lists of instances are flat. This gives the first after `previous` (or the very first) that is
 * directly in that bag or, for a NULL bag, in none. */
const struct latch_instance *latch_next_in_bag(const struct latch_instance *instances, size_t count,
                                               const char *bag,
                                               const struct latch_instance *previous);

/* ---- Requests ---- */

/* Each gets one LATCH_EVENT_ANSWERED, whatever happens. One that changes something is given an
 * idempotency key if it has none, and is sent again after a reconnection until it is answered. */
struct latch_join_request;
struct latch_interact_request;
struct latch_choose_request;
struct latch_use_item_request;
struct latch_drop_request;
struct latch_transfer_request;
struct latch_offer_request;
struct latch_accept_request;
struct latch_configure_request;
struct latch_act_request;
struct latch_menu_row;

/* Connects if need be. It is answered once the room's snapshot is whole. */
latch_request_id latch_join(struct latch_player *player, const struct latch_join_request *join);
latch_request_id latch_leave(struct latch_player *player);
/* Call it every frame: moves are throttled, and the latest goes ahead of any request. `look` and
 * `camera` may be NULL. */
void latch_move(struct latch_player *player, struct latch_vec3 pos, const struct latch_vec3 *look,
                const struct latch_vec3 *camera);

/* A press is answered when its use has started. With a NULL `object`, it is of the player's own
 * option. Its `input` is by default that of the option's row. */
latch_request_id latch_interact(struct latch_player *player,
                                const struct latch_interact_request *press);
/* In these three, `press` may be NULL, and its `object` and `option` are not read.
 *
 * Key-down: presses the focus's row on the press's `input`. If there is none, it is answered with
 * no use. With `on_demand` tracking it asks for the view first, and later requests wait for it. */
latch_request_id latch_press(struct latch_player *player,
                             const struct latch_interact_request *press);
latch_request_id latch_press_row(const struct latch_handle *handle, const struct latch_row *row,
                                 const struct latch_interact_request *press);
latch_request_id latch_press_menu_row(struct latch_player *player, const struct latch_menu_row *row,
                                      const struct latch_interact_request *press);
/* Key-up. */
latch_request_id latch_release(struct latch_player *player);
/* `cause` is "ability" or "damage". */
latch_request_id latch_cancel(struct latch_player *player, const char *cause);
latch_request_id latch_choose(struct latch_player *player,
                              const struct latch_choose_request *choose);
/* With a NULL object, the player's own. */
latch_request_id latch_open_menu(struct latch_player *player, const char *object);
/* `only` is "use" (a container or dialogue), "menu" or "trade"; or NULL for all three. */
latch_request_id latch_close(struct latch_player *player, const char *only);

/* A slot below 0 empties the hands. */
latch_request_id latch_select(struct latch_player *player, int64_t slot);
/* Its answer has a use if it is a hold. */
latch_request_id latch_use_item(struct latch_player *player,
                                const struct latch_use_item_request *use);
/* Its reply has the `object` on the ground. */
latch_request_id latch_drop(struct latch_player *player, const struct latch_drop_request *drop);
latch_request_id latch_transfer(struct latch_player *player,
                                const struct latch_transfer_request *transfer);
latch_request_id latch_offer(struct latch_player *player, const struct latch_offer_request *offer);
/* Give the version that the player was shown, so that they accept nothing unseen. */
latch_request_id latch_accept(struct latch_player *player,
                              const struct latch_accept_request *accept);

/* It holds across reconnections. */
latch_request_id latch_configure(struct latch_player *player,
                                 const struct latch_configure_request *configure);
/* Brings the handles up to date, as `on_demand` tracking needs. */
latch_request_id latch_refresh(struct latch_player *player);
/* Has the next step ask `condition` again. Call it when the answers may have changed. */
void latch_update(struct latch_player *player);

/* For hosts. An act on a `room` takes no key, so it is never sent twice. */
latch_request_id latch_act(struct latch_player *player, const struct latch_act_request *act);
latch_request_id latch_act_on_room(struct latch_client *client,
                                   const struct latch_act_request *act);

/* ---- Messages ----
 *
 * An optional text, vector or record is NULL when it is left out, and an optional number has a
 * `has_`. A request's number is sent if it is not 0, or if its `has_` is set. A list or a map has a
 * `_count`. `json` is the record as it came, with any members that are newer than this header. */

// clang-format off
// Generated from schema/protocol.schema.json by `make client-types`. Do not edit.

#define LATCH_INPUT_INTERACT "interact"
#define LATCH_INPUT_SECONDARY "secondary"
#define LATCH_INPUT_TERTIARY "tertiary"
#define LATCH_INPUT_QUATERNARY "quaternary"
#define LATCH_INPUT_MENU "menu"

#define LATCH_VALIDATION_FULL "full"
#define LATCH_VALIDATION_NO_GEOMETRY "no_geometry"
#define LATCH_VALIDATION_OFF "off"

#define LATCH_DETECTION_NEAREST "nearest"
#define LATCH_DETECTION_FOCUSED "focused"
#define LATCH_DETECTION_AIM "aim"
#define LATCH_DETECTION_OVERLAP "overlap"

#define LATCH_TRACKING_CONTINUOUS "continuous"
#define LATCH_TRACKING_ON_DEMAND "on_demand"

#define LATCH_PHASE_STARTED "started"
#define LATCH_PHASE_MOVING "moving"
#define LATCH_PHASE_ARRIVED "arrived"
#define LATCH_PHASE_ACTING "acting"
#define LATCH_PHASE_COMMITTED "committed"
#define LATCH_PHASE_OPEN "open"
#define LATCH_PHASE_FINISHED "finished"

/* Once a use has finished. */
#define LATCH_OUTCOME_COMPLETED "completed"
#define LATCH_OUTCOME_CANCELLED "cancelled"

/* Why something was refused. The first sixteen are the checks on a press, in order. */
#define LATCH_REASON_NO_OBJECT "no_object"
#define LATCH_REASON_BUSY "busy"
#define LATCH_REASON_DISABLED "disabled"
#define LATCH_REASON_OCCUPIED "occupied"
#define LATCH_REASON_NO_OPTION "no_option"
#define LATCH_REASON_WRONG_SIDE "wrong_side"
#define LATCH_REASON_OUT_OF_REACH "out_of_reach"
#define LATCH_REASON_NOT_FACING "not_facing"
#define LATCH_REASON_MISSING_TAG "missing_tag"
#define LATCH_REASON_BLOCKED_TAG "blocked_tag"
#define LATCH_REASON_NO_SIGHT "no_sight"
#define LATCH_REASON_CONDITION_FAILED "condition_failed"
#define LATCH_REASON_WRONG_INPUT "wrong_input"
#define LATCH_REASON_COOLDOWN "cooldown"
#define LATCH_REASON_NO_ROOM "no_room"
#define LATCH_REASON_NOT_ENOUGH "not_enough"
#define LATCH_REASON_BAD_REQUEST "bad_request"
#define LATCH_REASON_UNAUTHORIZED "unauthorized"
#define LATCH_REASON_FORBIDDEN "forbidden"
#define LATCH_REASON_RATE_LIMITED "rate_limited"
#define LATCH_REASON_OVERLOADED "overloaded"
#define LATCH_REASON_KEY_REUSED "key_reused"
#define LATCH_REASON_UNKNOWN_ROOM "unknown_room"
#define LATCH_REASON_UNKNOWN_PLAYER "unknown_player"
#define LATCH_REASON_ROOM_FULL "room_full"
#define LATCH_REASON_ROOM_EXISTS "room_exists"
#define LATCH_REASON_NOT_JOINED "not_joined"
#define LATCH_REASON_NO_INSTANCE "no_instance"
#define LATCH_REASON_WRONG_SECTION "wrong_section"
#define LATCH_REASON_DEPLETED "depleted"
#define LATCH_REASON_TOO_FAST "too_fast"
#define LATCH_REASON_BLOCKED "blocked"
#define LATCH_REASON_LIMIT_REACHED "limit_reached"
#define LATCH_REASON_TOO_DEEP "too_deep"
#define LATCH_REASON_BAD_VALUE "bad_value"
#define LATCH_REASON_NO_STORE "no_store"
#define LATCH_REASON_STALE "stale"
#define LATCH_REASON_LOGIN_IN_USE "login_in_use"
#define LATCH_REASON_BANNED "banned"
#define LATCH_REASON_CONTENT_ERROR "content_error"
#define LATCH_REASON_INTERNAL "internal"

/* Enters a room, leaving any other. The snapshot comes before the reply, which has `room`,
 * `pos` and `epoch`. */
struct latch_join_request {
    const char *room;
    /* Makes the room if there is none and this layout is `on_demand`. */
    const char *layout;
    /* Sends `poses` as false. */
    bool no_poses;
    /* On reconnecting: a player who still has a place in this room or one of its group goes
     * back to that one, even after a teleport that the client never heard of. */
    bool resume;
    /* Hosts only: what to call the player. */
    const char *name;
    /* Hosts only: the group of a room that this makes. Teleports stay within a group. */
    const char *group;
};

/* A press: starts a use of one option. The reply has `use`, `phase` and, if it has
 * finished, `outcome`. */
struct latch_interact_request {
    /* Left out, the option is one of the player's own. */
    const char *object;
    const char *option;
    /* By default `interact`. */
    const char *input;
    const struct latch_param *params;
    size_t params_count;
    /* Hosts only: which checks to skip. */
    const char *validation;
    const char *idempotency_key;
    /* Starts the use at once, and rolls it back if the server refuses. */
    bool optimistic;
    /* The same, and the handle shows this state until the use commits or ends. */
    const char *predicted_state;
};

/* Picks a choice in the open dialogue. */
struct latch_choose_request {
    const char *choice;
    const struct latch_param *params;
    size_t params_count;
    const char *idempotency_key;
};

/* One of the two. */
struct latch_target {
    const char *player;
    const char *object;
};

/* Uses one unit of a carried instance. If that is a hold, the reply is as for `interact`. */
struct latch_use_item_request {
    const char *instance;
    const struct latch_target *target;
    const struct latch_param *params;
    size_t params_count;
    const char *idempotency_key;
};

/* Puts an instance on the ground: one that is carried, or in the open container or stash.
 * The reply has its `object`. */
struct latch_drop_request {
    const char *instance;
    int64_t count;
    bool has_count;
    /* Hosts only: where it lands. */
    const struct latch_vec3 *pos;
    const char *idempotency_key;
};

/* Without a slot, items top up matching stacks and then fill the lowest free slots. */
struct latch_destination {
    const char *type;
    const char *section;
    const char *object;
    /* With `item`: the bag, which is carried or in what is open. */
    const char *instance;
    int64_t slot;
    bool has_slot;
};

/* Moves, splits, merges or swaps an instance that is carried, or in what is open. */
struct latch_transfer_request {
    const char *instance;
    struct latch_destination to;
    int64_t count;
    bool has_count;
    const char *idempotency_key;
};

/* Chooses how this player's view is made. */
struct latch_configure_request {
    const char *detection;
    const char *tracking;
};

/* Hosts only: applies actions, all or none, for `player` or else in `room`. */
struct latch_act_request {
    /* As JSON. As in content. */
    const char *actions;
    /* In place of `player`, for actions that need none. It takes no `idempotency_key`. */
    const char *room;
    /* What actions that name no object refer to. */
    const char *object;
    /* Its `player` is whom `who: target` means. */
    const struct latch_target *target;
    /* At most 128 bytes, such as an order's id. It goes on the ledger entries that this makes. */
    const char *ref;
    const char *idempotency_key;
};

/* A carried stack, or `count` of its units. */
struct latch_offered {
    const char *instance;
    int64_t count;
    bool has_count;
};

/* Replaces the sender's side of their trade. */
struct latch_offer_request {
    const struct latch_offered *items;
    size_t items_count;
    /* Of currencies, by name. */
    const struct latch_value *amounts;
    size_t amounts_count;
    const char *idempotency_key;
};

/* Accepts one version of the trade. An old one is refused as `stale`. */
struct latch_accept_request {
    int64_t version;
    const char *idempotency_key;
};

struct latch_reply_error {
    struct latch_json json;
    const char *path;
    const char *message;
};

/* One param that a request must carry. */
struct latch_question {
    struct latch_json json;
    const char *name;
    const char *type;
    const char *label;
    /* Of a count, or of the characters of a text. */
    int64_t min;
    bool has_min;
    int64_t max;
    bool has_max;
    /* Of a `pos`. */
    double max_m;
    bool has_max_m;
};

/* One line of a prompt. */
struct latch_row {
    struct latch_json json;
    const char *option;
    /* What to press, if the row is that of an attached part. */
    const char *object;
    const char *input;
    const char *verb;
    const char *name;
    const char *icon;
    int64_t duration_ms;
    /* Key-up cancels it. */
    bool hold;
    /* False when greyed. */
    bool usable;
    const char *reason;
    const char *reason_tag;
    /* Conditions for the game to answer; a leading `!` negates one. */
    const char *const *client;
    size_t client_count;
    /* Those of `client` that are only `usable` conditions. The object stays visible when they
     * fail. */
    const char *const *client_usable;
    size_t client_usable_count;
    const struct latch_question *ask;
    size_t ask_count;
};

/* An object near the player. */
struct latch_near_object {
    struct latch_json json;
    const char *object;
    /* The side that the player is on; null between sides. */
    const char *side;
    /* Where a prompt pins. */
    struct latch_vec3 anchor;
    /* Show its icon. */
    bool visible;
    bool usable;
    /* Why it is not usable. */
    const char *reason;
    /* One for each input, and then those of parts with `merge_rows`. They ignore reach, facing
     * and sight. */
    const struct latch_row *rows;
    size_t rows_count;
    /* It has a menu. */
    bool menu;
};

/* Enough to draw icons and prompts. */
struct latch_view {
    struct latch_json json;
    /* The object to show a prompt for. */
    const char *focus;
    /* In focus order. */
    const struct latch_near_object *nearby;
    size_t nearby_count;
};

/* The one answer to a message with an `id`, or to a failed one without. It follows the
 * events that the request caused. */
struct latch_reply_message {
    struct latch_json json;
    const char *for_player;
    struct latch_json id;
    bool ok;
    /* Refused: the type of the message, if it had a known one. */
    const char *request;
    const char *reason;
    /* Refused: the authored tag of the condition that failed. */
    const char *reason_tag;
    /* Refused: a sentence for developers. */
    const char *message;
    const struct latch_value *detail;
    size_t detail_count;
    /* A refused `act`: what is wrong in `actions`. */
    const struct latch_reply_error *errors;
    size_t errors_count;
    /* This is the first answer to the idempotency key, told again. */
    bool replayed;
    /* hello: who the connection is. */
    const char *player;
    /* hello. */
    const char *role;
    /* hello: the content's revision. */
    int64_t revision;
    bool has_revision;
    /* hello: `compact`, if that was asked for. */
    const char *wire;
    /* hello, for a guest: what to come back with. */
    const char *token;
    /* hello and ping: the server's clock, in UTC. */
    int64_t now_ms;
    bool has_now_ms;
    /* join: the room entered, which `resume` may have changed. */
    const char *room;
    /* join: where the player stands. */
    const struct latch_vec3 *pos;
    /* join: to send with moves. */
    int64_t epoch;
    bool has_epoch;
    /* interact: the use's id. */
    const char *use;
    const char *phase;
    const char *outcome;
    const char *cause;
    /* drop: the object on the ground. */
    const char *object;
    /* refresh. One too large for a frame comes just before, as `view` pages. */
    const struct latch_view *view;
};

/* Slots that hold items. */
struct latch_section {
    struct latch_json json;
    const char *id;
    int64_t slots;
    /* Item types; none for all. */
    const char *const *accepts;
    size_t accepts_count;
    double max_weight_kg;
    bool has_max_weight_kg;
    /* False if items land here only when sent here by name. */
    bool fill;
    /* The room is told what is in it. */
    bool show;
};

/* Present if it spoils. */
struct latch_item_spoil {
    struct latch_json json;
    int64_t after_ms;
    const char *into;
};

struct latch_item_use_target {
    struct latch_json json;
    const char *kind;
    bool required;
    double reach_m;
    bool has_reach_m;
};

/* Present if `use_item` does anything. */
struct latch_item_use {
    struct latch_json json;
    int64_t cooldown_ms;
    bool toggle;
    bool consumed;
    /* Of the hold, if it is one. */
    int64_t duration_ms;
    bool has_duration_ms;
    const struct latch_question *ask;
    size_t ask_count;
    const struct latch_item_use_target *target;
};

/* An item's definition, less its rules. */
struct latch_item {
    struct latch_json json;
    const char *id;
    const char *name;
    const char *type;
    double weight_kg;
    double value;
    int64_t stack;
    /* -1 for unlimited. */
    int64_t charges;
    const char *const *tags;
    size_t tags_count;
    struct latch_json props;
    const char *icon;
    const char *description;
    /* If it holds items: of all its sections together. */
    int64_t slots;
    bool has_slots;
    /* If they have names. */
    const struct latch_section *sections;
    size_t sections_count;
    /* Present if it spoils. */
    const struct latch_item_spoil *spoil;
    /* Present if `use_item` does anything. */
    const struct latch_item_use *use;
    bool archived;
};

/* A box or a sphere, standing on its `pos`. */
struct latch_shape {
    struct latch_json json;
    /* Width, height and depth. */
    const struct latch_vec3 *box;
    /* The radius. */
    double sphere;
    bool has_sphere;
};

/* An interactable's definition, less its rules, with its params at their defaults. */
struct latch_interactable {
    struct latch_json json;
    const char *id;
    const char *name;
    const struct latch_shape *shape;
    const char *const *states;
    size_t states_count;
    /* The states in which it blocks movement and sight; `default` if it has no states. */
    const char *const *blocks;
    size_t blocks_count;
    struct latch_json props;
    const char *icon;
    bool archived;
};

/* What clients draw from: all of it on `hello`, then the definitions that changed. None is
 * ever removed; it is archived. */
struct latch_content_message {
    struct latch_json json;
    int64_t revision;
    /* Names this revision's content on any server. A later `hello` can send it as
     * `content_digest`. */
    const char *digest;
    /* This is everything, not a change. */
    bool full;
    const struct latch_item *items;
    size_t items_count;
    const struct latch_interactable *interactables;
    size_t interactables_count;
};

struct latch_rules_interactor {
    struct latch_json json;
    const char *detection;
    const char *tracking;
    double near_m;
    double eye_height_m;
    double reach_m;
    double reach_tolerance_m;
    double facing_deg;
    double approach_radius_m;
    double approach_angle_deg;
};

struct latch_rules_attribute {
    struct latch_json json;
    const char *name;
    double start;
    bool has_start;
    double min;
    bool has_min;
    double max;
    bool has_max;
    /* It is a currency. */
    bool ledger;
};

struct latch_rules_section {
    struct latch_json json;
    const char *id;
    int64_t slots;
    /* Item types; none for all. */
    const char *const *accepts;
    size_t accepts_count;
    double max_weight_kg;
    bool has_max_weight_kg;
    /* False if items land here only when sent here by name. */
    bool fill;
    /* The room is told what is in it. */
    bool show;
};

/* The room's rules, with every default filled in. */
struct latch_rules {
    struct latch_json json;
    const char *validation;
    const char *movement;
    int64_t move_burst_ms;
    double hold_drift_m;
    int64_t drop_flight_ms;
    int64_t open_idle_ms;
    int64_t rejoin_ms;
    double object_range_m;
    bool has_object_range_m;
    struct latch_rules_interactor interactor;
    const struct latch_rules_attribute *attributes;
    size_t attributes_count;
    const struct latch_rules_section *sections;
    size_t sections_count;
    int64_t stash_slots;
    /* Players have options of their own, and so a menu. */
    bool has_options;
};

/* Starts a snapshot: forget what was known of this room. Solids, objects and players
 * follow. It also comes unasked, after a teleport to another level. */
struct latch_room_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    const char *layout;
    struct latch_rules rules;
};

/* An edit changed the room's rules. */
struct latch_rules_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    const char *layout;
    struct latch_rules rules;
};

/* Something that blocks movement, sight or both. */
struct latch_solid {
    struct latch_json json;
    struct latch_vec3 pos;
    double yaw_deg;
    struct latch_shape shape;
    /* `movement` or `sight`, if it blocks only one. */
    const char *const *blocks;
    size_t blocks_count;
};

/* All of the room's walls and floors: in a snapshot, and after an edit. */
struct latch_solids_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    const struct latch_solid *solids;
    size_t solids_count;
};

/* Where an instance is. */
struct latch_place {
    struct latch_json json;
    const char *type;
    const char *section;
    const char *object;
    /* With `item`: the instance that it is inside. */
    const char *instance;
    int64_t slot;
    bool has_slot;
};

/* One stack of an item. */
struct latch_instance {
    struct latch_json json;
    const char *id;
    const char *item;
    int64_t count;
    /* -1 for unlimited. */
    int64_t charges;
    bool activated;
    const struct latch_value *vars;
    size_t vars_count;
    /* When it spoils, on the clock of `now_ms`. */
    int64_t spoils_ms;
    bool has_spoils_ms;
    struct latch_place place;
};

/* One thing standing in a room. */
struct latch_object {
    struct latch_json json;
    const char *id;
    const char *interactable;
    const char *name;
    /* The player that it is. It then stands where their pose says. */
    const char *player;
    struct latch_vec3 pos;
    /* Turns +Z, its front, toward +X. */
    double yaw_deg;
    const struct latch_shape *shape;
    /* Null if it has no states. */
    const char *state;
    bool enabled;
    /* The players using it: at most 16. */
    const char *const *users;
    size_t users_count;
    /* How many are using it, if that is more than are listed. */
    int64_t user_count;
    bool has_user_count;
    struct latch_json props;
    /* If it is an item on the ground. */
    const struct latch_instance *instance;
    const struct latch_value *vars;
    size_t vars_count;
    /* What is in its shown sections, or in those of the item that it is. */
    const struct latch_instance *contents;
    size_t contents_count;
};

/* Objects that appeared or changed, each whole, and those that went. */
struct latch_objects_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    const struct latch_object *set;
    size_t set_count;
    const char *const *removed;
    size_t removed_count;
    /* Why each removed one went: `taken`, `destroyed`, `edited`, or the action's own `cause`.
     * With `by_range` it is `out_of_range`. */
    const struct latch_value *causes;
    size_t causes_count;
    bool by_range;
};

struct latch_players_joined {
    struct latch_json json;
    const char *player;
    const char *name;
    struct latch_vec3 pos;
    struct latch_vec3 look;
};

/* Who came and went. */
struct latch_players_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    const struct latch_players_joined *joined;
    size_t joined_count;
    const char *const *left;
    size_t left_count;
    bool by_range;
};

/* Where a player stands and looks. */
struct latch_pose {
    struct latch_json json;
    const char *player;
    struct latch_vec3 pos;
    struct latch_vec3 look;
};

/* Where nearby players stand, perhaps the hearer among them. It does not wait for the
 * disk, so it may overtake other events. */
struct latch_poses_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    const struct latch_pose *poses;
    size_t poses_count;
};

/* The player is no longer in the room. */
struct latch_left_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    const char *cause;
};

/* All that the player carries. What is inside an item follows that item. */
struct latch_inventory_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    /* The slot in hand. */
    int64_t selected;
    bool has_selected;
    double weight_kg;
    const struct latch_instance *instances;
    size_t instances_count;
};

/* All that is in the container, stash, store or mailbox that the player has open. */
struct latch_container_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    /* Left out if one of the player's own options opened it. */
    const char *object;
    /* The `type` to transfer to. */
    const char *place;
    /* The other player, if it is what they carry. */
    const char *player;
    /* The kind of store. */
    const char *store;
    const char *key;
    /* A store's shown variables. */
    const struct latch_value *vars;
    size_t vars_count;
    /* Of mail from other players: the sender of each instance, by its id. */
    const struct latch_value *senders;
    size_t senders_count;
    /* Of all its sections together. */
    int64_t slots;
    /* If they have names. */
    const struct latch_section *sections;
    size_t sections_count;
    const struct latch_instance *instances;
    size_t instances_count;
};

/* The player's tags, attributes, effects and variables, whole. */
struct latch_character_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    const char *const *tags;
    size_t tags_count;
    /* Name to value, after modifiers. */
    const struct latch_value *attributes;
    size_t attributes_count;
    /* The maximum of each attribute whose limit an effect has moved. */
    const struct latch_value *max;
    size_t max_count;
    /* Id to stacks. */
    const struct latch_value *effects;
    size_t effects_count;
    const struct latch_value *vars;
    size_t vars_count;
};

/* What the room sees of one player, whole. It is in the snapshot, unless there is nothing
 * to see. */
struct latch_appearance_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    const char *player;
    /* The slot of the first section that is in hand. */
    int64_t selected;
    bool has_selected;
    /* What is in hand, what is in their shown sections, and what is in the shown sections of
     * those. */
    const struct latch_instance *instances;
    size_t instances_count;
    /* Id to stacks, of those with `show`. */
    const struct latch_value *effects;
    size_t effects_count;
};

/* The room's variables, whole. It is in the snapshot, unless there are none. */
struct latch_vars_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    const struct latch_value *vars;
    size_t vars_count;
};

/* What the player can see and use. Sent when it changes. */
struct latch_view_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    /* The object to show a prompt for. */
    const char *focus;
    /* In focus order. */
    const struct latch_near_object *nearby;
    size_t nearby_count;
};

/* A use entered a phase. */
struct latch_use_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    const char *use;
    const char *player;
    /* Left out for a player's own option, and for the use of an item. */
    const char *object;
    const char *option;
    /* The item that is being used. `option` is then `use`. */
    const char *item;
    const char *phase;
    const char *side;
    /* Where the game should walk the player. */
    const struct latch_vec3 *spot;
    /* Which way to face there. */
    const struct latch_vec3 *spot_look;
    /* How long it acts. Left out when instant or a channel. */
    int64_t duration_ms;
    bool has_duration_ms;
    /* How far into acting it takes effect. */
    int64_t commit_ms;
    bool has_commit_ms;
    /* It acts for as long as it takes. */
    bool channel;
    /* When acting began, on the clock of `now_ms`. A use with no duration leaves it out from
     * its commit on. */
    int64_t acting_since_ms;
    bool has_acting_since_ms;
    /* As authored: an animation's name, say. */
    struct latch_json payload;
    const char *outcome;
    const char *cause;
};

struct latch_dialogue_choice {
    struct latch_json json;
    const char *id;
    const char *text;
    const struct latch_question *ask;
    size_t ask_count;
};

/* The node that the player's open dialogue is at. It closes when the use finishes. */
struct latch_dialogue_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    const char *object;
    const char *node;
    const char *text;
    const struct latch_dialogue_choice *choices;
    size_t choices_count;
};

/* Something that a row plainly takes or gives: an `item`, any item with a `tag`, or an
 * `attribute`. */
struct latch_portion {
    struct latch_json json;
    const char *item;
    const char *tag;
    const char *attribute;
    double count;
};

/* A row of a menu. One that asks for a count is worked out for its `min`. */
struct latch_menu_row {
    struct latch_json json;
    const char *option;
    const char *input;
    const char *verb;
    const char *name;
    const char *icon;
    int64_t duration_ms;
    /* Key-up cancels it. */
    bool hold;
    /* False when greyed. */
    bool usable;
    const char *reason;
    const char *reason_tag;
    /* Conditions for the game to answer; a leading `!` negates one. */
    const char *const *client;
    size_t client_count;
    /* Those of `client` that are only `usable` conditions. The object stays visible when they
     * fail. */
    const char *const *client_usable;
    size_t client_usable_count;
    const struct latch_question *ask;
    size_t ask_count;
    /* Why it is greyed, as a sentence. */
    const char *message;
    const struct latch_value *detail;
    size_t detail_count;
    const struct latch_portion *takes;
    size_t takes_count;
    const struct latch_portion *gives;
    size_t gives_count;
};

/* The whole of the menu that the player has open. */
struct latch_menu_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    /* Left out for the player's own options. */
    const char *object;
    const struct latch_menu_row *rows;
    size_t rows_count;
};

/* The menu is no longer open. This is not sent when another takes its place. */
struct latch_menu_closed_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    const char *object;
    /* `close`, `left`, or the press reason that now fails. */
    const char *cause;
};

/* What one player offers. */
struct latch_trade_side {
    struct latch_json json;
    /* Each has the `count` that is offered and the place `carried`. What is inside it follows
     * it. */
    const struct latch_instance *items;
    size_t items_count;
    const struct latch_value *amounts;
    size_t amounts_count;
    bool accepted;
};

/* The whole of the player's trade. Pages repeat it, and their `items` are joined. */
struct latch_trade_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    /* The other player's id. */
    const char *with;
    int64_t version;
    struct latch_trade_side mine;
    struct latch_trade_side theirs;
    /* Only the last has this. */
    const char *outcome;
    /* Why it was cancelled: `close`, or as for a use. */
    const char *cause;
};

/* Something for the game to play or show. */
struct latch_cue_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    const char *name;
    const char *object;
    /* As authored. */
    struct latch_json data;
};

/* After a refused move or a teleport: put the player here, and send this epoch from now
 * on. */
struct latch_correction_message {
    struct latch_json json;
    const char *room;
    const char *for_player;
    struct latch_vec3 pos;
    int64_t epoch;
};

/* The last message, shortly before the socket closes. */
struct latch_closing_message {
    struct latch_json json;
    const char *reason;
    /* A sentence for developers. */
    const char *message;
    /* With `moved`: where to connect instead. */
    const char *url;
};

enum latch_message_type {
    LATCH_MESSAGE_UNKNOWN,
    LATCH_MESSAGE_REPLY,
    LATCH_MESSAGE_CONTENT,
    LATCH_MESSAGE_ROOM,
    LATCH_MESSAGE_RULES,
    LATCH_MESSAGE_SOLIDS,
    LATCH_MESSAGE_OBJECTS,
    LATCH_MESSAGE_PLAYERS,
    LATCH_MESSAGE_POSES,
    LATCH_MESSAGE_LEFT,
    LATCH_MESSAGE_INVENTORY,
    LATCH_MESSAGE_CONTAINER,
    LATCH_MESSAGE_CHARACTER,
    LATCH_MESSAGE_APPEARANCE,
    LATCH_MESSAGE_VARS,
    LATCH_MESSAGE_VIEW,
    LATCH_MESSAGE_USE,
    LATCH_MESSAGE_DIALOGUE,
    LATCH_MESSAGE_MENU,
    LATCH_MESSAGE_MENU_CLOSED,
    LATCH_MESSAGE_TRADE,
    LATCH_MESSAGE_CUE,
    LATCH_MESSAGE_CORRECTION,
    LATCH_MESSAGE_CLOSING
};

/* Any message. One of an unknown type has only its `json`. */
struct latch_message {
    enum latch_message_type type;
    struct latch_json json;
    union {
        const void *any;
        const struct latch_reply_message *reply;
        const struct latch_content_message *content;
        const struct latch_room_message *room;
        const struct latch_rules_message *rules;
        const struct latch_solids_message *solids;
        const struct latch_objects_message *objects;
        const struct latch_players_message *players;
        const struct latch_poses_message *poses;
        const struct latch_left_message *left;
        const struct latch_inventory_message *inventory;
        const struct latch_container_message *container;
        const struct latch_character_message *character;
        const struct latch_appearance_message *appearance;
        const struct latch_vars_message *vars;
        const struct latch_view_message *view;
        const struct latch_use_message *use;
        const struct latch_dialogue_message *dialogue;
        const struct latch_menu_message *menu;
        const struct latch_menu_closed_message *menu_closed;
        const struct latch_trade_message *trade;
        const struct latch_cue_message *cue;
        const struct latch_correction_message *correction;
        const struct latch_closing_message *closing;
    } as;
};

// End of what is generated.
// clang-format on

#ifdef __cplusplus
}
#endif

#endif
