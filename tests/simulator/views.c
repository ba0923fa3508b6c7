#include "simulator/views.h"

#include "simulator/coverage.h"
#include "simulator/model/model.h"
#include "simulator/run.h"

/* The least `near_m` in content.json. An object's position is a point of its shape. */
static const double NEAR_M = 2.5;
/* A view has so many objects, and keeps so many places from items that lie about. */
enum { VIEW_OBJECTS = 32, KEPT_PLACES = 16 };

/* Its rows join those of the barrel. */
static const char MERGED_PART[] = "handle";

/* Anybody who is not stunned has these rows, from anywhere. */
static const struct {
    const char *object, *option;
} always_offered[] = {
    {"keypad", "beep"}, {"locker", "open_stash"}, {"crank", "wind"},
    {"crank", "hold"},  {"rope", "chalk"},        {"portal", "travel"},
};

struct viewer {
    const struct actor *actor;
    struct vec3 pos;
};

static const struct near_object *listed(const struct view *view, const char *object) {
    EACH(const struct near_object, near, view->near)
        if (text_equal(near->object, object)) return near;
    return NULL;
}

static void check_rows(const char *player, const struct near_object *near) {
    for (size_t i = 0; i < COUNT_OF(always_offered); i++) {
        if (!text_equal(always_offered[i].object, near->object)) continue;
        bool found = false;
        EACH(const struct prompt_row, row, near->rows)
            found |= text_equal(row->option, always_offered[i].option);
        REQUIRE(found, PROMPT_EXISTS, "%s has no row for %s on %s.", player,
                always_offered[i].option, near->object);
        coverage_count(CASE_ROW_BY_CONTENT);
    }
}

static void check_view(const struct result *result, void *context) {
    const struct viewer *viewer = context;
    const struct actor *actor = viewer->actor;
    if (result->refusal.reason) return;
    const char *player = player_name(actor->index);
    size_t fixtures = 0;
    EACH(const struct near_object, near, result->view->near) {
        const struct seen_object *seen = actor_sees(actor, near->object);
        REQUIRE(seen, TRUE_MIRROR, "%s is in a view, and not in the room.", near->object);
        REQUIRE(!(seen->bearer >> actor->index & 1), ONE_BODY, "%s is in their own view.", player);
        fixtures += !seen->is_item;
        if (!model_has_effect(player, "stunned")) check_rows(player, near);
    }
    bool full = result->view->near.count >= VIEW_OBJECTS;
    const struct seen_room *room = mirror_room(&actor->connection->mirror, actor->seen->room);
    EACH(const struct seen_object, object, room->objects) {
        if (object->bearer || vec3_distance(object->pos, viewer->pos) > NEAR_M) continue;
        if (text_equal(object->id.text, MERGED_PART)) continue;
        /* A few of the kept places may go to items that the layout placed. */
        if (full && (object->is_item || fixtures >= KEPT_PLACES / 2)) continue;
        REQUIRE(listed(result->view, object->id.text), PROMPT_EXISTS,
                "%s is near %s, and not among the %zu objects of their view.", object->id.text,
                player, result->view->near.count);
        if (full) coverage_count(CASE_CROWDED_VIEW);
    }
}

static void note_position(const struct result *result, void *viewer) {
    if (result->player) ((struct viewer *)viewer)->pos = result->player->pose.pos;
}

void views_check(const struct actor *actor) {
    struct viewer viewer = {actor};
    struct command command = {COMMAND_READ_PLAYER, .player = player_name(actor->index)};
    if (!connection_ask(connection_of_admin(), command, note_position, &viewer)) return;
    command.type = COMMAND_REFRESH;
    connection_ask(actor->connection, command, check_view, &viewer);
}
