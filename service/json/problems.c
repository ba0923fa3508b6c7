#include "json/problems.h"

#include "base/text.h"

void problems_add(struct problems *problems, const char *path, const char *format, ...) {
    if (problems->total++ >= PROBLEMS_KEPT_MAX) return;
    va_list arguments;
    va_start(arguments, format);
    struct problem problem = {arena_text(&problems->arena, path),
                              arena_vformat(&problems->arena, format, arguments)};
    va_end(arguments);
    VEC_PUSH(problems->kept, problem);
}

void problems_free(struct problems *problems) {
    VEC_FREE(problems->kept);
    arena_free(&problems->arena);
    problems->total = 0;
}

void path_add_step(struct buffer *path, const char *key, size_t index) {
    char excerpt[EXCERPT_SIZE];
    if (key)
        buffer_format(path, "%s%s", path->size ? "." : "", text_excerpt(excerpt, key));
    else
        buffer_format(path, "[%zu]", index);
}

static bool holds(const cJSON *value, const cJSON *target) {
    if (value == target) return true;
    for (const cJSON *member = value->child; member; member = member->next)
        if (holds(member, target)) return true;
    return false;
}

bool path_add_route(struct buffer *path, const cJSON *root, const cJSON *target) {
    if (root == target) return true;
    size_t index = 0;
    for (const cJSON *member = root->child; member; member = member->next, index++) {
        if (!holds(member, target)) continue;
        path_add_step(path, cJSON_IsObject(root) ? member->string : NULL, index);
        return path_add_route(path, member, target);
    }
    return false;
}
