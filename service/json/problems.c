#include "json/problems.h"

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
