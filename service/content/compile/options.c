/* Compiles an interactable's options, with their variants and channels. */
#include "base/hash.h"
#include "content/compile/compiler.h"

/* `base` with what `json` gives. Unless a commit point was ever given, it follows the end. */
static struct variant overlay_variant(struct compiler *compiler, struct variant base,
                                      const cJSON *json) {
    static const char *const approach_names[] = {
        [APPROACH_NONE] = "none", [APPROACH_BEFORE] = "before", [APPROACH_PARALLEL] = "parallel"};
    bool commits_at_end = base.commit_ms == base.duration_ms;
    base.when = compile_conditions(compiler, json_get(json, "when"));
    base.verb = json_text(json, "verb", base.verb);
    base.approach = COMPILE_WORD(json, "approach", approach_names, base.approach);
    if (json_get(json, "payload"))
        base.payload = compile_client_json(compiler, json_get(json, "payload"));
    base.duration_ms = json_integer(json, "duration_ms", base.duration_ms);
    base.commit_ms =
        json_integer(json, "commit_ms",
                     commits_at_end ? base.duration_ms : MIN(base.commit_ms, base.duration_ms));
    if (base.commit_ms > base.duration_ms)
        compiler_fault(compiler, json_get(json, "commit_ms"),
                       "The commit comes after the end, which is at %lld ms.",
                       (long long)base.duration_ms);
    return base;
}

static void compile_variants(struct compiler *compiler, struct option *option, const cJSON *json) {
    option->base = overlay_variant(compiler, (struct variant){.verb = option->id}, json);
    int64_t longest_ms = option->base.duration_ms;
    const cJSON *array = json_get(json, "variants");
    struct variant *variants =
        ARENA_NEW(compiler->arena, struct variant, (size_t)cJSON_GetArraySize(array));
    option->variants.at = variants;
    JSON_EACH(variant, array) {
        struct variant overlaid = overlay_variant(compiler, option->base, variant);
        longest_ms = MAX(longest_ms, overlaid.duration_ms);
        variants[option->variants.count++] = overlaid;
    }
    if (longest_ms && json_get(json, "channel"))
        compiler_fault(compiler, json_get(json, "channel"),
                       "A channel lasts as long as it takes, so it cannot have a duration.");
}

static struct quantity compile_channel_end(struct compiler *compiler, const cJSON *json) {
    const struct attribute *attribute =
        catalogue_attribute(compiler->catalogue, json_text(json, "attribute", NULL));
    if (attribute && attribute->ledger)
        compiler_fault(compiler, json, "A channel moves fractions, so it cannot move a currency.");
    return compile_quantity(compiler, json);
}

static const struct channel *compile_channel(struct compiler *compiler, const cJSON *json) {
    if (!json) return NULL;
    struct channel *channel = ARENA_NEW(compiler->arena, struct channel, 1);
    channel->from = compile_channel_end(compiler, json_get(json, "from"));
    channel->to = compile_channel_end(compiler, json_get(json, "to"));
    channel->per_second = json_number(json, "per_second", 0);
    if (channel->from.kind == channel->to.kind &&
        text_equal(channel->from.name, channel->to.name) &&
        text_equal(channel->from.object, channel->to.object))
        compiler_fault(compiler, json_get(json, "to"), "The target is the same as the source.");
    return channel;
}

static struct place compile_container(struct compiler *compiler, const cJSON *json) {
    static const char *const names[] = {[PLACE_CONTAINER] = "own",
                                        [PLACE_STASH] = "stash",
                                        [PLACE_CARRIED] = "target",
                                        [PLACE_MAIL] = "mail"};
    const cJSON *container = json_get(json, "container");
    struct place place = {COMPILE_WORD(json, "container", names, PLACE_VOID), NO_SLOT};
    if (place.type == PLACE_MAIL) place.store.kind = &compiler->catalogue->mail;
    if (!cJSON_IsObject(container)) return place;
    if (json_get(container, "section") || json_get(container, "slot"))
        compiler_fault(compiler, container, "A store is opened whole, with no section or slot.");
    /* One with no slots is opened for its variables. */
    place = (struct place){PLACE_STORE, NO_SLOT, .store = compile_store_ref(compiler, container)};
    compiler->scope.request.has_store = true;
    return place;
}

static void compile_opening(struct compiler *compiler, struct option *option, const cJSON *json) {
    const struct interactable *self = compiler->scope.self;
    const cJSON *container = json_get(json, "container");
    option->container = compile_container(compiler, json);
    option->trade = json_bool(json, "trade", false);
    enum place_type type = option->container.type;
    if (type == PLACE_CONTAINER && self && !self->sections.count)
        compiler_fault(compiler, container, "\"%s\" has no slots to open.", self->id);
    if (compiler->scope.no_self && !self &&
        (type == PLACE_CONTAINER || type == PLACE_CARRIED || option->trade))
        compiler_fault(compiler, json, "A player's own option has no object or target to open.");
    if (option->trade && (container || json_get(json, "dialogue")))
        compiler_fault(compiler, json, "A trade opens nothing else.");

    const struct dialogue_definition *dialogue =
        compiler_find(compiler, COLLECTION_DIALOGUES, json_get(json, "dialogue"), ARCHIVED_REFUSED);
    if (!dialogue) return;
    if (container) compiler_fault(compiler, json, "Give \"container\" or \"dialogue\", not both.");
    option->dialogue = &dialogue->dialogue;
    option->fingerprint =
        hash_integer(option->fingerprint, dialogue->dialogue.definition.fingerprint);
    room_references_inherit(compiler, dialogue->references);
}

unsigned compile_interrupts(const cJSON *json) {
    const cJSON *array = json_get(json, "cancel_on");
    if (!array) return 1u << INTERRUPT_MOVE | 1u << INTERRUPT_DAMAGE | 1u << INTERRUPT_RELEASE;
    unsigned interrupts = 0;
    for (unsigned interrupt = 0; interrupt < INTERRUPT_COUNT; interrupt++)
        JSON_EACH(name, array)
            if (text_equal(name->valuestring, interrupt_names[interrupt]))
                interrupts |= 1u << interrupt;
    return interrupts;
}

static void check_states_and_sides(struct compiler *compiler, const cJSON *json) {
    const struct interactable *self = compiler->scope.self;
    if (!self && compiler->scope.no_self && (json_get(json, "states") || json_get(json, "sides")))
        compiler_fault(compiler, json, "A player's own option has no states or sides.");
    if (!self) return;
    JSON_EACH(state, json_get(json, "states"))
        compiler_check_listed(compiler, state, self->states, "state", self->id);
    if (!json_get(json, "sides")) return;
    const char **ids = ARENA_NEW(compiler->arena, const char *, self->sides.count);
    for (size_t i = 0; i < self->sides.count; i++) ids[i] = self->sides.at[i].id;
    JSON_EACH(side, json_get(json, "sides"))
        compiler_check_listed(compiler, side, (text_list){ids, self->sides.count}, "side",
                              self->id);
}

static struct option compile_option(struct compiler *compiler, const cJSON *json) {
    struct option option = {
        .id = json_text(json, "id", NULL),
        .name = json_text(json, "name", NULL),
        .icon = json_text(json, "icon", NULL),
        .states = compile_texts(compiler, json_get(json, "states")),
        .sides = compile_texts(compiler, json_get(json, "sides")),
        .input = COMPILE_WORD(json, "input", input_names, INPUT_INTERACT),
        .priority = (int)json_integer(json, "priority", 0),
        .required_tags = compile_texts(compiler, json_get(json, "required_tags")),
        .blocked_tags = compile_texts(compiler, json_get(json, "blocked_tags")),
        .cancel_on = compile_interrupts(json),
        .restricts = compile_texts(compiler, json_get(json, "restricts")),
        .server_only = json_bool(json, "server_only", false),
        .cooldown_ms = json_integer(json, "cooldown_ms", 0),
        .source = json,
        .fingerprint = json_hash(json),
    };
    check_states_and_sides(compiler, json);
    struct request_scope outer = compiler->scope.request;
    option.ask = compile_ask(compiler, json);
    compile_opening(compiler, &option, json);
    option.visible = compile_conditions(compiler, json_get(json, "visible"));
    option.usable = compile_conditions(compiler, json_get(json, "usable"));
    compile_variants(compiler, &option, json);
    option.channel = compile_channel(compiler, json_get(json, "channel"));
    option.actions = compile_actions(compiler, json_get(json, "actions"));
    compiler->scope.request = outer;
    return option;
}

static int compare_options(const void *left, const void *right) {
    const struct option *a = left, *b = right;
    bool on_menu = a->input == INPUT_MENU;
    if (on_menu != (b->input == INPUT_MENU)) return on_menu ? 1 : -1;
    if (a->priority != b->priority) return b->priority - a->priority;
    return on_menu ? (a->position > b->position) - (a->position < b->position)
                   : strcmp(a->id, b->id);
}

/* Those from `first` on are newly written, and take their places after the rest. */
static option_list in_order(struct option *options, size_t count, size_t first) {
    for (size_t i = first; i < count; i++) options[i].position = i;
    if (count) qsort(options, count, sizeof *options, compare_options);
    return (option_list){options, count};
}

static option_list compile_unsorted(struct compiler *compiler, const cJSON *array) {
    compiler_check_unique(compiler, array);
    option_list options;
    COMPILE_VALID(compiler, options, array, compile_option);
    return options;
}

option_list compile_options(struct compiler *compiler, const cJSON *array) {
    option_list options = compile_unsorted(compiler, array);
    return in_order((struct option *)options.at, options.count, 0);
}

option_list compile_more_options(struct compiler *compiler, option_list base, const cJSON *array) {
    JSON_EACH(json, array)
        EACH(const struct option, option, base) {
            if (!text_equal(option->id, json_text(json, "id", NULL))) continue;
            compiler_fault(compiler, json_get(json, "id"), "The id \"%s\" is already taken.",
                           option->id);
            return base;
        }
    option_list own = compile_unsorted(compiler, array);
    LIST(struct option) options;
    JOIN_LISTS(compiler, options, base, own);
    return in_order(options.at, options.count, base.count);
}
