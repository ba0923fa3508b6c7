/* Typed parameters of the query string. */
#include "admin/http/server.h"
#include "base/text.h"

#include <errno.h>
#include <time.h>

const char *parameter_text(struct request *request, const char *name) {
    const char *value = request_parameter(request, name);
    return value && *value ? arena_text(&request->arena, value) : NULL;
}

bool parameter_flag(struct request *request, const char *name, bool *flag) {
    static const char *const spellings[] = {"0", "false", "1", "true", ""};
    const char *text = request_parameter(request, name);
    int spelling = text ? text_index(spellings, COUNT_OF(spellings), text) : 0;
    *flag = spelling >= 2;
    return spelling >= 0 || reply_error(request, REASON_BAD_REQUEST, "%s must be 1 or 0.", name);
}

bool parameter_integer(struct request *request, const char *name, int64_t least, int64_t most,
                       int64_t *integer) {
    const char *text = request_parameter(request, name);
    if (!text) return true;
    char *end;
    errno = 0;
    *integer = strtoll(text, &end, 10);
    if (*text && !*end && !errno && *integer >= least && *integer <= most) return true;
    return reply_error(request, REASON_BAD_REQUEST, "%s must be a whole number from %lld to %lld.",
                       name, (long long)least, (long long)most);
}

bool parameter_day(struct request *request, const char *name, int64_t *day) {
    const char *text = request_parameter(request, name);
    if (!text) return true;
    struct tm date = {0};
    char again[32] = "";
    if (strptime(text, "%Y-%m-%d", &date)) {
        /* timegm() makes 2 March of 30 February, which then reads differently. */
        *day = timegm(&date) / (ECONOMY_DAY_MS / 1000);
        strftime(again, sizeof again, "%Y-%m-%d", &date);
    }
    if (*again && text_equal(again, text) && *day >= 0) return true;
    return reply_error(request, REASON_BAD_REQUEST, "%s must be a date like 2026-01-31.", name);
}
