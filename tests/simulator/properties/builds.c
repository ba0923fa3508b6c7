/* A hut is built where a player asks. Nobody has more in a room than they may, and none stands in
 * the sealed cell. */
#include "simulator/cast.h"
#include "simulator/model/books.h"
#include "simulator/model/model.h"
#include "simulator/probes/cell.h"
#include "simulator/properties.h"
#include "simulator/run.h"

/* From content.json. */
enum { BUILDS_PER_PLAYER = 2 };

static void follow(const struct record *record) {
    const struct object_record *object = &record->object;
    if (record->kind != RECORD_OBJECT || !object->placed || !strstr(object->placed, "\"hut\""))
        return;
    struct key total = KEY("huts", object->room, object->added_by);
    bool stands = !record->deleted && object->presence == PRESENCE_HERE;
    books_put(KEY("hut", object->room, object->id),
              stands ? &(struct entry){.shares = {{total, 1}}} : NULL);
    if (!stands) return;
    REQUIRE(books_total(total) <= BUILDS_PER_PLAYER, NO_FLOOD, "%s has built too much in %s.",
            object->added_by, object->room);
    REQUIRE(!cell_holds(vec3_raised(object->pos, 0.5)) || !model_is_of_layout(object->room, "yard"),
            UNBROKEN_WALL, "%s built in the sealed cell of %s.", object->added_by, object->room);
}

const struct property builds_property = {.record = follow};
