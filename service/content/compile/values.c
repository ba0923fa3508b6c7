/* Compiles values, and the quantities, places and filters of items that they and actions name. */
#include "content/compile/compiler.h"

enum { VALUE_DEPTH_MAX = 8, DAY_MS = 24 * 60 * 60 * 1000 };

const char *const id_of_names[] = {"player", "target", "object", "room", "group", "instance"};

enum who compile_who(const cJSON *json) {
    static const char *const names[] = {
        [WHO_USER] = "user", [WHO_TARGET] = "target", [WHO_ROOM] = "room"};
    return COMPILE_WORD(json, "who", names, WHO_USER);
}

const struct value *compile_optional_value(struct compiler *compiler, const cJSON *json) {
    if (!json) return NULL;
    struct value value = compile_value(compiler, json);
    return arena_copy(compiler->arena, &value, sizeof value);
}

struct item_filter compile_filter(struct compiler *compiler, const cJSON *json) {
    struct item_filter filter = {
        compiler_find(compiler, COLLECTION_ITEMS, json_get(json, "item"), ARCHIVED_ALLOWED),
        json_text(json, "tag", NULL), compile_optional_value(compiler, json_get(json, "instance"))};
    const struct item *at_hand = compiler->scope.item;
    compiler->scope.item = filter.item;
    filter.where = compile_conditions(compiler, json_get(json, "where"));
    compiler->scope.item = at_hand;
    return filter;
}

/* NULL if it lets all pass. */
static const struct item_filter *optional_filter(struct compiler *compiler, const cJSON *json) {
    struct item_filter filter = compile_filter(compiler, json);
    return item_filter_is_empty(&filter) ? NULL
                                         : arena_copy(compiler->arena, &filter, sizeof filter);
}

/* Of the instance that a filter picks, or without one of the instance at hand; NULL if unknown. */
static const struct item *item_meant(const struct compiler *compiler,
                                     const struct item_filter *filter) {
    return filter ? filter->item : compiler->scope.item;
}

struct quantity compile_quantity(struct compiler *compiler, const cJSON *json) {
    static const char *const scopes[] = {[QUANTITY_OBJECT_VAR] = "object",
                                         [QUANTITY_ROOM_VAR] = "room",
                                         [QUANTITY_PLAYER_VAR] = "player",
                                         [QUANTITY_ITEM_VAR] = "item",
                                         [QUANTITY_STORE_VAR] = "store"};
    compiler_check_either(compiler, json, "attribute", "var");
    const cJSON *attribute = json_get(json, "attribute");
    struct quantity quantity = {.kind = COMPILE_WORD(json, "scope", scopes, QUANTITY_OBJECT_VAR),
                                .name = json_text(json, "var", NULL)};
    if (attribute) {
        quantity = (struct quantity){.kind = QUANTITY_ATTRIBUTE, .name = attribute->valuestring};
        compiler_find_attribute(compiler, quantity.name, attribute);
        if (json_get(json, "scope"))
            compiler_fault(compiler, json_get(json, "scope"), "Only a \"var\" has a scope.");
    }
    if (quantity.kind == QUANTITY_OBJECT_VAR && quantity.name)
        quantity.object = room_reference_add(compiler, REFERENCE_OBJECT, json, "object");
    else if (json_get(json, "object"))
        compiler_fault(compiler, json_get(json, "object"),
                       "Only a \"var\" with the scope \"object\" has an object.");

    if (quantity.kind == QUANTITY_STORE_VAR)
        quantity.store = compile_store_ref(compiler, json);
    else if (json_get(json, "store") || json_get(json, "key"))
        compiler_fault(compiler, json,
                       "Only a \"var\" with the scope \"store\" has a store and a key.");

    quantity.carried = optional_filter(compiler, json);
    const struct item *item = item_meant(compiler, quantity.carried);
    if (quantity.kind != QUANTITY_ITEM_VAR && quantity.carried)
        compiler_fault(compiler, json,
                       "Only a \"var\" with the scope \"item\" has an item, a tag or an instance.");
    else if (quantity.kind == QUANTITY_ITEM_VAR && item && quantity.name &&
             !text_equal(quantity.name, VAR_CHARGES) && !text_equal(quantity.name, VAR_COUNT))
        compiler_check_item_var(compiler, item, quantity.name, json_get(json, "var"));
    return quantity;
}

/* Empty where that depends on what is there when it runs. */
static section_list known_sections(const struct compiler *compiler, const struct place *place) {
    const struct item *item = item_meant(compiler, place->bag);
    if (place->type == PLACE_CARRIED) return compiler->catalogue->sections;
    if (place->store.kind) return place->store.kind->sections;
    if (place->type == PLACE_ITEM && item) return item->sections;
    if (place->type == PLACE_CONTAINER && !place->object && compiler->scope.self)
        return compiler->scope.self->sections;
    return (section_list){0};
}

struct place compile_place(struct compiler *compiler, const cJSON *json) {
    struct place place = {.type = COMPILE_WORD(json, "type", place_type_names, PLACE_CARRIED),
                          .slot = (int)json_integer(json, "slot", NO_SLOT),
                          .given = json,
                          .section = json_text(json, "section", NULL),
                          .bag = optional_filter(compiler, json),
                          .pos_param = compile_pos_param(compiler, json),
                          .who = compile_who(json)};
    place.has_pos = json_vec3(json, "pos", &place.pos) || place.pos_param;
    if (place.type == PLACE_STORE) place.store = compile_store_ref(compiler, json);
    if (place.store.kind && !place.store.kind->sections.count)
        compiler_fault(compiler, json, "\"%s\" has no slots.", place.store.kind->id);
    if (place.type == PLACE_MAIL)
        place.store = (struct store_ref){
            &compiler->catalogue->mail, compile_optional_value(compiler, json_get(json, "player"))};
    if (place.type == PLACE_CONTAINER)
        place.object = room_reference_add(compiler, REFERENCE_CONTAINER, json, "object");
    else if (json_get(json, "object"))
        place.object = room_reference_add(compiler, REFERENCE_OBJECT, json, "object");
    if (json_get(json, "zone"))
        place.zone = room_reference_add(compiler, REFERENCE_ZONE, json, "zone");
    if (place.has_pos + !!place.zone + !!place.object > 1)
        compiler_fault(compiler, json, "Give only one of \"pos\", \"zone\" and \"object\".");

    section_list sections = known_sections(compiler, &place);
    const struct item *bag = place.type == PLACE_ITEM ? item_meant(compiler, place.bag) : NULL;
    if (bag && !sections.count)
        compiler_fault(compiler, json, "\"%s\" has no slots.", bag->definition.id);
    if (place.section && sections.count)
        compiler_find_section(compiler, sections, place.section, json_get(json, "section"));
    return place;
}

struct place compile_source(struct compiler *compiler, const cJSON *json) {
    struct place place = compile_place(compiler, json);
    if (place.type == PLACE_VOID)
        compiler_fault(compiler, json, "Nothing comes out of the void. A \"give\" makes items.");
    return place;
}

static void compile_range(struct compiler *compiler, struct formula *formula, const cJSON *range) {
    formula->least = (int64_t)range->child->valuedouble;
    formula->most = (int64_t)range->child->next->valuedouble;
    compiler->draws = true;
    if (formula->least > formula->most)
        compiler_fault(compiler, range, "The first number is above the second.");
    if (!compiler->scope.may_draw)
        compiler_fault(compiler, range,
                       "Only an action may draw a random number. Here a player would see the draw "
                       "before making it.");
}

/* The member that says what it reads, or NULL after a fault. */
static const cJSON *find_source(struct compiler *compiler, const cJSON *json,
                                enum formula_kind *kind) {
    static const char *const keys[] = {
        [FORMULA_QUANTITY] = "var", [FORMULA_RANDOM] = "random", [FORMULA_COUNT] = "count",
        [FORMULA_WORTH] = "worth",  [FORMULA_CLOCK] = "clock",   [FORMULA_ID] = "id",
        [FORMULA_PARAM] = "param"};
    static const char *const common[] = {"times", "plus", "who"};
    const cJSON *source = NULL, *stray = NULL;
    size_t sources = 0;
    JSON_EACH(member, json) {
        int index = text_equal(member->string, "attribute")
                        ? FORMULA_QUANTITY
                        : text_index(keys, COUNT_OF(keys), member->string);
        if (index >= 0) {
            *kind = (enum formula_kind)index;
            source = member;
            sources++;
        } else if (text_index(common, COUNT_OF(common), member->string) < 0) {
            stray = member;
        }
    }
    if (sources != 1)
        compiler_fault(compiler, json,
                       "Give one of \"attribute\", \"var\", \"random\", \"count\", \"worth\", "
                       "\"clock\", \"id\" and \"param\".");
    else if (stray && *kind != FORMULA_QUANTITY)
        compiler_fault(compiler, stray, "Only a \"var\" has this.");
    return sources == 1 ? source : NULL;
}

static void compile_formula(struct compiler *compiler, struct formula *formula, const cJSON *json) {
    const cJSON *source = find_source(compiler, json, &formula->kind);
    if (!source) return;
    formula->who = compile_who(json);
    formula->times = compile_optional_value(compiler, json_get(json, "times"));
    formula->plus = compile_optional_value(compiler, json_get(json, "plus"));
    switch (formula->kind) {
    case FORMULA_QUANTITY: formula->quantity = compile_quantity(compiler, json); break;
    case FORMULA_RANDOM: compile_range(compiler, formula, source); break;
    case FORMULA_COUNT:
    case FORMULA_WORTH:
        formula->in = compile_source(compiler, json_get(source, "in"));
        formula->filter = compile_filter(compiler, source);
        break;
    case FORMULA_CLOCK:
        formula->clock_unit_ms = text_equal(source->valuestring, "day") ? DAY_MS : 1;
        break;
    case FORMULA_PARAM: formula->param = compile_param(compiler, source, false); break;
    case FORMULA_ID:
        formula->id = COMPILE_WORD(json, "id", id_of_names, ID_OF_PLAYER);
        if (formula->times || formula->plus)
            compiler_fault(compiler, json, "An id is a text, so it has no \"times\" or \"plus\".");
        break;
    }
}

struct value compile_value(struct compiler *compiler, const cJSON *json) {
    if (!cJSON_IsObject(json)) {
        struct scalar constant = scalar_from_json(json);
        if (constant.text && strlen(constant.text) > VAR_TEXT_BYTES_MAX)
            compiler_fault(compiler, json, "This text takes %zu bytes; the limit is %d.",
                           strlen(constant.text), VAR_TEXT_BYTES_MAX);
        return (struct value){.constant = constant};
    }
    struct formula *formula = ARENA_NEW(compiler->arena, struct formula, 1);
    if (++compiler->scope.value_depth > VALUE_DEPTH_MAX)
        compiler_fault(compiler, json, "Values nest more than %d deep.", VALUE_DEPTH_MAX);
    else
        compile_formula(compiler, formula, json);
    compiler->scope.value_depth--;
    return (struct value){formula};
}
