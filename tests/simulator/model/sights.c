#include "simulator/model/sights.h"

#include "base/hash.h"
#include "base/text.h"
#include "simulator/model/edition.h"
#include "simulator/model/ledger.h"
#include "simulator/model/model.h"
#include "simulator/run.h"

uint64_t told_vars(struct vars_info vars, bool secrets) {
    uint64_t sum = 0;
    for (size_t i = 0; i < (secrets ? vars.all.count : vars.shown_count); i++)
        sum += var_digest(vars.all.at[i].name, vars.all.at[i].value);
    return sum;
}

static uint64_t told_instance(const struct instance_info *instance, bool secrets) {
    struct vars_info vars = {instance->record.traits.vars, instance->shown_count};
    return hash_integer(outward_digest(&instance->record), told_vars(vars, secrets));
}

static void check_order(instance_list instances, size_t index) {
    const struct instance_record *instance = &instances.at[index].record;
    if (!index || instance->location.type != PLACE_ITEM) return;
    const struct instance_record *before = &instances.at[index - 1].record;
    while (before && !text_equal(before->id, instance->location.instance))
        before = holdings_bag_of(before);
    REQUIRE(before, TRUE_MIRROR, "%s is listed apart from its bag.", instance->id);
}

uint64_t told_instances(instance_list instances, bool secrets) {
    uint64_t sum = 0;
    for (size_t i = 0; i < instances.count; i++) {
        check_order(instances, i);
        sum += told_instance(&instances.at[i], secrets);
    }
    return sum;
}

uint64_t told_object_state(const struct object_info *object, bool secrets) {
    return told_vars(object->vars, secrets) + told_instances(object->contents, secrets) +
           (object->instance ? told_instance(object->instance, secrets) : 0);
}

static uint64_t default_digest(const cJSON *definition, const char *name) {
    const cJSON *value = json_get(json_get(definition, "vars"), name);
    return var_digest(name, value ? (struct scalar){value->valuedouble, value->valuestring}
                                  : (struct scalar){0});
}

static uint64_t due_instance(const struct instance_record *instance, bool secrets) {
    const cJSON *item = edition_item(instance->item);
    var_list stored = instance->traits.vars;
    uint64_t sum = 0;
    if (secrets) {
        EACH(const struct var, var, stored) sum += var_digest(var->name, var->value);
        JSON_EACH(declared, json_get(item, "vars"))
            if (!vars_find(stored, declared->string)) sum += default_digest(item, declared->string);
    } else {
        JSON_EACH(name, json_get(item, "show")) {
            const struct var *var = vars_find(stored, name->valuestring);
            sum +=
                var ? var_digest(var->name, var->value) : default_digest(item, name->valuestring);
        }
    }
    return hash_integer(outward_digest(instance), sum);
}

uint64_t due_instances(const stack_list *stacks, bool secrets) {
    uint64_t sum = 0;
    EACH(const struct instance_record *const, it, *stacks)
        sum += due_instance(*it, secrets) + due_instances(holdings_inside(*it), secrets);
    return sum;
}

static bool is_in_shown_section(const struct instance_record *instance, const cJSON *owner) {
    const char *section = instance->location.section;
    return owner && section && json_bool(edition_find(owner, "sections", section), "show", false);
}

static uint64_t due_on_show(const struct instance_record *instance, bool secrets);

static uint64_t due_in_shown_sections(const stack_list *stacks, const cJSON *owner, bool secrets) {
    uint64_t sum = 0;
    EACH(const struct instance_record *const, it, *stacks)
        if (is_in_shown_section(*it, owner)) sum += due_on_show(*it, secrets);
    return sum;
}

static uint64_t due_on_show(const struct instance_record *instance, bool secrets) {
    return due_instance(instance, secrets) +
           due_in_shown_sections(holdings_inside(instance), edition_item(instance->item), secrets);
}

/* `owner` is a fact with no name. */
static uint64_t due_vars(struct fact_record owner, const cJSON *definition, bool secrets) {
    const cJSON *defaults = json_get(definition, "vars");
    uint64_t sum = secrets ? model_vars_digest(&owner) : 0;
    JSON_EACH(name, json_get(definition, "show")) {
        uint64_t saved = model_var_digest(&owner, name->valuestring);
        if (!secrets)
            sum += saved ? saved : default_digest(definition, name->valuestring);
        else if (!saved && !json_get(defaults, name->valuestring))
            sum += default_digest(definition, name->valuestring);
    }
    JSON_EACH(declared, secrets ? defaults : NULL)
        if (!model_var_digest(&owner, declared->string))
            sum += default_digest(definition, declared->string);
    return sum;
}

uint64_t due_player_vars(const char *player, bool secrets) {
    return due_vars((struct fact_record){player}, edition_rules(), secrets);
}

uint64_t due_room_vars(const char *room, bool secrets) {
    /* The other layouts have none to begin with. */
    const char *layout = model_is_of_layout(room, "hub")    ? "hub"
                         : model_is_of_layout(room, "camp") ? "camp"
                                                            : "yard";
    return due_vars((struct fact_record){.room = room}, edition_find(NULL, "layouts", layout),
                    secrets);
}

uint64_t due_store_vars(const char *address, bool secrets) {
    return due_vars((struct fact_record){.store = address},
                    edition_find(edition_rules(), "stores", store_name_of(address).kind), secrets);
}

uint64_t due_object_state(const char *room, const char *object, const char *interactable,
                          bool secrets, bool whole) {
    const cJSON *definition = edition_find(NULL, "interactables", interactable);
    const stack_list *ground = holdings_in(PLACE_GROUND, room, object),
                     *contents = holdings_in(PLACE_CONTAINER, room, object);
    uint64_t sum = due_vars((struct fact_record){NULL, room, object}, definition, secrets);
    if (whole) return sum + due_instances(ground, secrets) + due_instances(contents, secrets);
    if (ground->count) sum += due_on_show(ground->at[0], secrets);
    return sum + due_in_shown_sections(contents, definition, secrets);
}

uint64_t due_appearance(const char *player, bool secrets) {
    const cJSON *rules = edition_rules();
    const char *hand = json_text(json_first(json_get(rules, "sections")), "id", "");
    uint64_t sum = 0;
    EACH(const struct instance_record *const, it, *holdings_in(PLACE_CARRIED, player, NULL)) {
        const struct location *at = &(*it)->location;
        bool held = text_equal(at->section, hand) && at->slot == model_selected(player);
        if (held || is_in_shown_section(*it, rules)) sum += due_on_show(*it, secrets);
    }
    return sum;
}
