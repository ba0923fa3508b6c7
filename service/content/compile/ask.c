/* Compiles what a request is asked for, and the places where content reads it. These params come
 * from players as the game runs. Those of params.c come from designers, and are filled in before.
 */
#include "content/compile/compiler.h"

enum { TEXT_CHARACTERS_USUAL = 64, RANGE_USUAL_M = 5 };

static const char *const type_names[] = {[QUESTION_COUNT] = "count",
                                         [QUESTION_TEXT] = "text",
                                         [QUESTION_POS] = "pos",
                                         [QUESTION_INSTANCE] = "instance"};

static bool has_bounds(const struct question *question) {
    return question->type == QUESTION_COUNT || question->type == QUESTION_TEXT;
}

static struct question compile_question(struct compiler *compiler, const cJSON *json) {
    struct question question = {json->string, COMPILE_WORD(json, "type", type_names, 0),
                                .max_m = json_number(json, "max_m", RANGE_USUAL_M)};
    bool text = question.type == QUESTION_TEXT;
    question.min = json_integer(json, "min", text ? 0 : 1);
    question.max = json_integer(json, "max", text ? TEXT_CHARACTERS_USUAL : COUNT_MAX);
    if (!has_bounds(&question) && (json_get(json, "min") || json_get(json, "max")))
        compiler_fault(compiler, json, "Only a count or a text has \"min\" and \"max\".");
    else if (question.min > question.max)
        compiler_fault(compiler, json, "The minimum is above the maximum.");
    else if (text && question.max > VAR_TEXT_BYTES_MAX)
        compiler_fault(compiler, json_get(json, "max"), "A text has at most %d characters.",
                       VAR_TEXT_BYTES_MAX);
    if (question.type != QUESTION_POS && json_get(json, "max_m"))
        compiler_fault(compiler, json_get(json, "max_m"), "Only a pos has this.");
    return question;
}

static const char *print_ask(struct compiler *compiler, const struct ask *ask,
                             const cJSON *source) {
    struct buffer text = {0};
    struct writer writer = {.out = &text};
    write_object(&writer, NULL);
    EACH(const struct question, question, ask->questions) {
        write_object(&writer, question->name);
        write_text(&writer, "type", type_names[question->type]);
        write_optional_text(&writer, "label",
                            json_text(json_get(source, question->name), "label", NULL));
        if (has_bounds(question)) {
            write_integer(&writer, "min", question->min);
            write_integer(&writer, "max", question->max);
        }
        if (question->type == QUESTION_POS) write_number(&writer, "max_m", question->max_m);
        write_object_end(&writer);
    }
    write_object_end(&writer);
    const char *json = arena_text(compiler->arena, buffer_text(&text));
    buffer_free(&text);
    return json;
}

static const cJSON *params_for_rows(struct compiler *compiler, const struct ask *ask) {
    cJSON *params = compiler_own(compiler, cJSON_CreateObject());
    EACH(const struct question, question, ask->questions)
        json_add(params, question->name,
                 question->type == QUESTION_COUNT ? cJSON_CreateNumber((double)question->min)
                                                  : cJSON_CreateNull());
    compiler_count_copy(compiler, params, true);
    return params;
}

struct ask compile_ask(struct compiler *compiler, const cJSON *json) {
    const cJSON *source = json_get(json, "ask");
    struct ask ask = {0};
    if (json_first(source)) {
        COMPILE_ALL(compiler, ask.questions, source, compile_question);
        ask.json = print_ask(compiler, &ask, source);
        ask.for_rows = params_for_rows(compiler, &ask);
    }
    compiler->scope.request = (struct request_scope){ask};
    return ask;
}

const char *compile_param(struct compiler *compiler, const cJSON *name, bool as_pos) {
    const struct request_scope *request = &compiler->scope.request;
    const char *id = name->valuestring;
    if (request->unknown) return id;
    const struct question *question = ask_find(&request->ask, id);
    if (!question) {
        struct suggestion suggestion = {.written = id};
        EACH(const struct question, other, request->ask.questions)
            suggestion_offer(&suggestion, other->name);
        compiler_fault(compiler, name, "No \"ask\" here has \"%s\".%s", id,
                       suggestion_sentence(&suggestion));
    } else if (as_pos != (question->type == QUESTION_POS)) {
        compiler_fault(compiler, name, "\"%s\" is asked for as \"%s\", and %s belongs here.", id,
                       type_names[question->type], as_pos ? "a position" : "a number or a text");
    }
    return id;
}

const char *compile_pos_param(struct compiler *compiler, const cJSON *json) {
    const cJSON *name = json_get(json_get(json, "pos"), "param");
    return name ? compile_param(compiler, name, true) : NULL;
}
