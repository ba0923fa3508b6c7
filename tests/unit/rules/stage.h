/* The real world, app and store on a fake clock, spoken to in the protocol's own JSON.
 * All JSON here is written with single quotes for double ones. */
#pragma once

#include "app/runtime.h"
#include "base/buffer.h"
#include "unit/check.h"

#include <stdio.h>
#include <string.h>

struct actor;

/* The station's content, with `more` merged in (members of a pack, or ""), and a room `r` of a
 * layout `lab` that has the members in `layout`. Its movement is trusted unless that gives `rules`,
 * and players arrive at the origin, looking along +Z. */
void stage_open(const char *more, const char *layout);
/* Fails unless the audit is clean. */
int stage_close(void **state);
#define stage_test(name) cmocka_unit_test_teardown(name, stage_close)

/* Saves new content, made as stage_open() makes it. What it omits is archived. */
void edit(const char *more, const char *layout);
void pass_ms(int64_t ms);
/* The same, but the loop sleeps through it. */
void sleep_ms(int64_t ms);
/* While it is stalled, a round stays with the store. At a crash that one is saved, but no other. */
void stall_store(bool stalled);
/* From now on, each round with the store takes this long. */
void slow_store(int64_t ms);
/* Loses all that is in memory, and is down for that long. Every actor has to connect again. */
void crash(int64_t down_ms);
/* As crash(), but it stops in good order. For either, a negative time is a clock that went back. */
void restart(int64_t down_ms);
/* Sets the system's clock forward or back. The app's own follows it at the next start. */
void jump_clock(int64_t ms);
struct app *stage_app(void);

/* These return the same actor for the same id, on a new connection. */
struct actor *hello(const char *id);
struct actor *join(const char *id);
struct actor *host(const char *id);
void hang_up(struct actor *actor);
/* What its connection answers at each tick. POSES_OF_ALL lasts for one. */
void need_poses(struct actor *actor, enum pose_need need);

/* Sends the members of a message, and returns its reply, which lasts until the stage closes. */
PRINTF_LIKE(2) const cJSON *say(struct actor *actor, const char *format, ...);
const cJSON *press(struct actor *actor, const char *object, const char *option);
/* Presses a row of a menu. With no `object` it is the player's own. `params` are members. */
PRINTF_LIKE(4)
const cJSON *pick(struct actor *actor, const char *object, const char *option, const char *params,
                  ...);
#define pick_plain(actor, object, option) pick(actor, object, option, "%s", "")
const cJSON *move(struct actor *actor, double x, double y, double z);
/* A move that wants no reply, so that its view waits for the tick. */
void stride(struct actor *actor, double x, double z);
/* `to` is the members of a destination. */
PRINTF_LIKE(3)
const cJSON *transfer(struct actor *actor, const char *instance, const char *to, ...);
const cJSON *drop(struct actor *actor, const char *instance);
const cJSON *use_item(struct actor *actor, const char *instance);
/* As an admin. The answer has `ok`, and the player or room as `read`. */
const cJSON *admin(struct command command);
const cJSON *act(const char *player, const char *actions);
PRINTF_LIKE(2) const cJSON *act_with(const char *player, const char *format, ...);
const cJSON *act_on_room(const char *actions);
const cJSON *act_on_store(const char *address, const char *actions);

/* The last message that fits the pattern, or NULL. */
PRINTF_LIKE(2) const cJSON *heard(const struct actor *actor, const char *format, ...);
/* One member of each such message, with spaces between. */
const char *heard_all(const struct actor *actor, const char *members, const char *member);
int heard_count(const struct actor *actor, const char *members);
/* Whether the text is anywhere in the JSON. */
bool mentions(const cJSON *json, const char *text);
/* A row of the last menu that was heard, or NULL. */
const cJSON *menu_row(const struct actor *actor, const char *option);
/* All since forget(), page by page. */
const cJSON *messages_of(const struct actor *actor);
/* How many events could have been sent as they were first encoded. */
int reuse_count(void);
void forget(struct actor *actor);
/* The messages of all faults so far, one to a line. */
const char *faults(void);

/* As an admin reads them. An object that is not in the room `r` is NULL. */
const cJSON *room_read(const char *id);
const cJSON *object_read(const char *id);
const cJSON *player_read(const char *id);
const cJSON *store_read(const char *address);
/* The id of the room that the player is in, and of the object that they are. Either may be "none".
 */
const char *room_of(const char *player);
const char *body_of(const char *player);
/* A variable that is not set is 0. */
int attribute_of(const char *player, const char *name);
int var_of(const cJSON *read, const char *name);
/* The player's first instance of an item, its id, and how many units they own. */
const cJSON *stack_of(const char *player, const char *item);
const char *instance_of(const char *player, const char *item);
int count_of(const char *player, const char *item);
/* The same of a store or a mailbox. */
const char *stored_instance(const char *address, const char *item);
int stored_count(const char *address, const char *item);
/* How many units the database holds anywhere. */
int total_of(const char *item);
const cJSON *ask(struct query query);
/* What a refresh says of an object, or NULL. */
const cJSON *seen(struct actor *actor, const char *object);

/* An object fits a pattern if it has its members; an array, if its elements fit one by one. */
bool fits(const cJSON *value, const char *pattern);
void check_fits(const cJSON *value, const char *pattern, const char *file, int line);
#define assert_fits(value, pattern) check_fits(value, pattern, __FILE__, __LINE__)
#define assert_ok(reply) assert_fits(reply, "{'ok': true}")
#define assert_refused(reply, reason) assert_fits(reply, "{'ok': false, 'reason': '" reason "'}")
#define assert_heard(...) assert_non_null(heard(__VA_ARGS__))
#define assert_unheard(...) assert_null(heard(__VA_ARGS__))
