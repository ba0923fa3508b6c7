/* Compiles the kinds of shared store, and the names that content gives to one. */
#include "content/compile/compiler.h"
#include "model/id.h"

static struct store_kind compile_kind(struct compiler *compiler, const cJSON *json) {
    struct store_kind kind = {json_text(json, "id", NULL), compile_sections(compiler, json),
                              compile_vars(compiler, (var_list){0}, json_get(json, "vars")),
                              compile_texts(compiler, json_get(json, "show"))};
    if (text_equal(kind.id, MAIL_KIND))
        compiler_fault(compiler, json_get(json, "id"), "The id \"%s\" is kept for mailboxes.",
                       kind.id);
    return kind;
}

void compile_stores(struct compiler *compiler, struct catalogue *catalogue, const cJSON *rules) {
    compiler_check_unique(compiler, json_get(rules, "stores"));
    COMPILE_ALL(compiler, catalogue->stores, json_get(rules, "stores"), compile_kind);
    int usual = compile_default(CONTENT_SCHEMA("rules"), "mail_slots")->valueint;
    struct section slots = {.slots = (int)json_integer(rules, "mail_slots", usual), .fill = true};
    catalogue->mail =
        (struct store_kind){MAIL_KIND, {arena_copy(compiler->arena, &slots, sizeof slots), 1}};
}

void compile_store_behaviour(struct compiler *compiler, struct catalogue *catalogue,
                             const cJSON *rules) {
    const struct store_kind *kind = catalogue->stores.at;
    compiler->scope.request.has_store = true;
    JSON_EACH(json, json_get(rules, "stores"))
        compile_section_behaviour(compiler, kind++->sections, json);
    compiler->scope.request.has_store = false;
}

static const struct store_kind *find_kind(struct compiler *compiler, const cJSON *name) {
    const struct catalogue *catalogue = compiler->catalogue;
    const struct store_kind *kind = catalogue_store(catalogue, name->valuestring);
    if (kind && kind != &catalogue->mail) return kind;
    struct suggestion suggestion = {.written = name->valuestring};
    EACH(const struct store_kind, other, catalogue->stores)
        suggestion_offer(&suggestion, other->id);
    compiler_fault(compiler, name, "There is no store \"%s\" in the rules.%s", name->valuestring,
                   suggestion_sentence(&suggestion));
    return NULL;
}

struct store_ref compile_store_ref(struct compiler *compiler, const cJSON *json) {
    const struct request_scope *request = &compiler->scope.request;
    const cJSON *name = json_get(json, "store"), *key = json_get(json, "key");
    if (!name != !key)
        compiler_fault(compiler, json, "Give both \"store\" and \"key\".");
    else if (!name && !request->has_store && !request->unknown)
        compiler_fault(compiler, json, "No store is at hand here, so give \"store\" and \"key\".");
    if (!name || !key) return (struct store_ref){0};
    return (struct store_ref){find_kind(compiler, name), compile_optional_value(compiler, key)};
}
