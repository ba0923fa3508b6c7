/* Compiles a dialogue: its nodes, their choices, and where each choice leads. */
#include "content/compile/compiler.h"

struct nodes {
    struct dialogue_node *at;
    text_list ids;
    const char *dialogue;
};

static const char *id_of(UNUSED struct compiler *compiler, const cJSON *json) {
    return json_text(json, "id", NULL);
}

static const struct dialogue_node *find_node(struct compiler *compiler, const struct nodes *nodes,
                                             const cJSON *name) {
    if (!name || !compiler_check_listed(compiler, name, nodes->ids, "node", nodes->dialogue))
        return NULL;
    return &nodes->at[text_index(nodes->ids.at, nodes->ids.count, name->valuestring)];
}

static void compile_choices(struct compiler *compiler, const struct nodes *nodes,
                            struct dialogue_node *node, const cJSON *array) {
    compiler_check_unique(compiler, array);
    struct choice *choices =
        ARENA_NEW(compiler->arena, struct choice, (size_t)cJSON_GetArraySize(array));
    node->choices.at = choices;
    JSON_EACH(json, array) {
        size_t faults = compiler->scope.faults;
        struct choice *choice = &choices[node->choices.count];
        choice->id = json_text(json, "id", NULL);
        choice->text = json_text(json, "text", NULL);
        choice->ask = compile_ask(compiler, json);
        choice->visible = compile_conditions(compiler, json_get(json, "visible"));
        choice->actions = compile_actions(compiler, json_get(json, "actions"));
        choice->next = find_node(compiler, nodes, json_get(json, "next"));
        if (!compiler_drop_faults(compiler, faults)) node->choices.count++;
    }
}

static void check_sendable(struct compiler *compiler, const struct dialogue_node *node,
                           const cJSON *json) {
    struct buffer text = {0};
    struct writer writer = {.out = &text};
    write_text(&writer, NULL, node->text);
    EACH(const struct choice, choice, node->choices) write_text(&writer, choice->id, choice->text);
    if (text.size > MESSAGE_BYTES_MAX)
        compiler_fault(compiler, json, "Its texts take %zu bytes; players can be sent %d.",
                       text.size, MESSAGE_BYTES_MAX);
    buffer_free(&text);
}

void compile_dialogue(struct compiler *compiler, struct dialogue_definition *definition) {
    struct dialogue *dialogue = &definition->dialogue;
    const cJSON *source = dialogue->definition.source, *array = json_get(source, "nodes");
    compiler_check_unique(compiler, array);
    struct nodes nodes = {.dialogue = dialogue->definition.id};
    COMPILE_ALL(compiler, nodes.ids, array, id_of);
    nodes.at = ARENA_NEW(compiler->arena, struct dialogue_node, nodes.ids.count);
    dialogue->nodes.at = nodes.at;
    JSON_EACH(json, array) {
        struct dialogue_node *node = &nodes.at[dialogue->nodes.count++];
        node->id = json_text(json, "id", NULL);
        node->text = json_text(json, "text", NULL);
        compile_choices(compiler, &nodes, node, json_get(json, "choices"));
        check_sendable(compiler, node, json);
    }
    const struct dialogue_node *start = find_node(compiler, &nodes, json_get(source, "start"));
    dialogue->start = start ? start : nodes.at;
    definition->references = compiler->scope.references;
}
