/* The kinds of shared store, which come from the rules. commands.c reads and changes one store. */
#include "admin/routes/routes.h"
#include "base/text.h"

static const char *name_of(const struct catalogue *catalogue, const char *id) {
    JSON_EACH(authored, json_get(json_get(catalogue->pack, "rules"), "stores"))
        if (text_equal(json_text(authored, "id", NULL), id)) return json_text(authored, "name", id);
    return "Mail";
}

struct named_kind {
    const struct store_kind *kind;
    const char *name;
};

static void write_kind(struct writer *writer, const void *value) {
    const struct named_kind *named = value;
    write_object(writer, NULL);
    write_text(writer, "id", named->kind->id);
    write_text(writer, "name", named->name);
    write_integer(writer, "slots", sections_slot_count(named->kind->sections));
    write_vars(writer, "vars", named->kind->vars);
    write_object_end(writer);
}

static void add_kind(struct request *request, listing *kinds, const struct store_kind *kind) {
    struct named_kind *named = ARENA_NEW(&request->arena, struct named_kind, 1);
    *named = (struct named_kind){kind, name_of(app_catalogue(request->admin->app), kind->id)};
    VEC_PUSH(*kinds, (struct listed){kind->id, named});
}

void handle_list_store_kinds(struct request *request) {
    const struct catalogue *catalogue = app_catalogue(request->admin->app);
    listing kinds = {0};
    EACH(const struct store_kind, kind, catalogue->stores) add_kind(request, &kinds, kind);
    add_kind(request, &kinds, &catalogue->mail);
    reply_listing(request, &kinds, write_kind);
}
