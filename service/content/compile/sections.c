/* Compiles the sections of players, items and interactables. */
#include "content/compile/compiler.h"

static struct section compile_section(struct compiler *compiler, const cJSON *json) {
    return (struct section){.id = json_text(json, "id", NULL),
                            .slots = (int)json_integer(json, "slots", 0),
                            .accepts = compile_texts(compiler, json_get(json, "accepts")),
                            .has_max_weight = json_get(json, "max_weight_kg"),
                            .max_weight_g = llround(json_number(json, "max_weight_kg", 0) * 1000),
                            .fill = json_bool(json, "fill", true),
                            .show = json_bool(json, "show", false)};
}

section_list compile_sections(struct compiler *compiler, const cJSON *json) {
    const cJSON *array = json_get(json, "sections");
    struct section unnamed = {.slots = (int)json_integer(json, "slots", 0), .fill = true};
    if (unnamed.slots && array)
        compiler_fault(compiler, json, "Give \"slots\" or \"sections\", not both.");
    else if (unnamed.slots)
        return (section_list){arena_copy(compiler->arena, &unnamed, sizeof unnamed), 1};
    section_list sections;
    compiler_check_unique(compiler, array);
    COMPILE_ALL(compiler, sections, array, compile_section);
    return sections;
}

void compile_section_behaviour(struct compiler *compiler, section_list sections,
                               const cJSON *json) {
    const struct item *at_hand = compiler->scope.item;
    compiler->scope.item = NULL; /* It is whatever is put in or taken out. */
    struct section *section = (struct section *)sections.at;
    JSON_EACH(source, json_get(json, "sections")) {
        size_t faults = compiler->scope.faults;
        section->can_put = compile_conditions(compiler, json_get(source, "can_put"));
        section->can_take = compile_conditions(compiler, json_get(source, "can_take"));
        if (compiler_drop_faults(compiler, faults)) {
            /* What guarded it is broken, so things can only leave it. */
            section->can_put = section->can_take = (condition_list){0};
            section->slots = 0;
        }
        section->on = compile_wiring(compiler, json_get(source, "on"));
        section++;
    }
    compiler->scope.item = at_hand;
}

const struct section *compiler_find_section(struct compiler *compiler, section_list sections,
                                            const char *id, const cJSON *at) {
    const struct section *found = sections_find(sections, id);
    if (found) return found;
    struct suggestion suggestion = {.written = id};
    EACH(const struct section, section, sections)
        if (section->id) suggestion_offer(&suggestion, section->id);
    compiler_fault(compiler, at, "There is no section \"%s\".%s", id,
                   suggestion_sentence(&suggestion));
    return NULL;
}
