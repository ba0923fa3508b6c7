/* Compiles what a placed container or bag starts with, and finds each stack its section. */
#include "content/compile/compiler.h"

/* Something whose contents are being compiled. */
struct filling {
    section_list sections;
    const char *id;
    int *used; /* How many slots of each section the stacks so far have. */
};

/* The section that it names, or the first with a slot to spare that would take its item. */
static const struct section *starting_section(struct compiler *compiler,
                                              const struct filling *holder, const struct item *item,
                                              const cJSON *json) {
    const cJSON *name = json_get(json, "section");
    if (name && !compiler_find_section(compiler, holder->sections, name->valuestring, name))
        return NULL;
    bool any_suits = false;
    EACH(const struct section, section, holder->sections) {
        bool suits = name ? text_equal(section->id, name->valuestring)
                          : section->fill && section_accepts(section, item);
        if (suits && holder->used[section - holder->sections.at]++ < section->slots) return section;
        any_suits |= suits;
    }
    if (any_suits)
        compiler_fault(compiler, json, "\"%s\" has no slot left for this.", holder->id);
    else
        compiler_fault(compiler, json,
                       "No section of \"%s\" takes this unless \"section\" names it.", holder->id);
    return NULL;
}

void compile_bag_contents(struct compiler *compiler, struct stack *bag, const cJSON *json,
                          int depth) {
    const cJSON *array = json_get(json, "contents");
    if (!json_first(array)) return;
    if (bag->count.formula || bag->count.constant.number != 1)
        compiler_fault(compiler, array, "Only a single item has contents, so leave out \"count\".");
    else if (depth >= NESTING_DEPTH_MAX)
        compiler_fault(compiler, array, "These would be inside more than %d items.",
                       NESTING_DEPTH_MAX);
    else
        bag->contents = compile_contents(compiler, bag->item->sections, bag->item->definition.id,
                                         array, depth + 1);
}

contents_list compile_contents(struct compiler *compiler, section_list sections, const char *holder,
                               const cJSON *array, int depth) {
    /* Counts are not held to `stack`, or shrinking one would break every layout that places it. */
    int count = cJSON_GetArraySize(array), slots = sections_slot_count(sections);
    if (count > slots)
        compiler_fault(compiler, array, "This fills %d slots, and \"%s\" has %d.", count, holder,
                       slots);
    if (!count || count > slots) return (contents_list){0};

    struct filling filling = {sections, holder, ARENA_NEW(compiler->arena, int, sections.count)};
    struct stack *stacks = ARENA_NEW(compiler->arena, struct stack, (size_t)count);
    size_t kept = 0;
    JSON_EACH(json, array) {
        size_t faults = compiler->scope.faults;
        const struct item *item =
            compiler_find(compiler, COLLECTION_ITEMS, json_get(json, "item"), ARCHIVED_REFUSED);
        struct stack *stack = &stacks[kept];
        *stack = (struct stack){item, compile_count(compiler, json),
                                compile_traits(compiler, item, json)};
        if (item) {
            stack->section = starting_section(compiler, &filling, item, json);
            compile_bag_contents(compiler, stack, json, depth);
        }
        if (!compiler_drop_faults(compiler, faults)) kept++;
    }
    return (contents_list){stacks, kept};
}
