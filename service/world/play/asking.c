/* Checking the params of a request against what was asked for. rules/params.c reads them. */
#include "world/play/play.h"

/* A point on a floor is looked for this far above it. */
static const double CLEARANCE_M = 0.05;
static const double YAW_MAX_DEG = 3600;

/* A hold is checked again as it runs. Its request was good, so its cause says what has changed. */
static enum reason reason_for(const struct context *context, enum reason changed) {
    return context->use && context->use->now.phase != PHASE_OPEN ? changed : REASON_BAD_REQUEST;
}

static bool check_count(const struct context *context, const struct question *question,
                        const cJSON *param) {
    return (json_is_integer(param) && param->valuedouble >= (double)question->min &&
            param->valuedouble <= (double)question->max) ||
           context_refuse(context, REASON_BAD_REQUEST,
                          "The param '%s' must be a whole number from %lld to %lld.",
                          question->name, (long long)question->min, (long long)question->max);
}

static bool check_text(const struct context *context, const struct question *question,
                       const cJSON *param) {
    const char *text = cJSON_GetStringValue(param);
    int64_t characters = text ? (int64_t)utf8_length(text) : -1;
    return (text && characters >= question->min && characters <= question->max &&
            strlen(text) <= VAR_TEXT_BYTES_MAX) ||
           context_refuse(
               context, REASON_BAD_REQUEST,
               "The param '%s' must be a text of %lld to %lld characters, in at most %d bytes.",
               question->name, (long long)question->min, (long long)question->max,
               VAR_TEXT_BYTES_MAX);
}

static bool check_instance(const struct context *context, const struct question *question,
                           const cJSON *param) {
    struct holder carried = {&context->player->entity, PLACE_CARRIED};
    return (cJSON_IsString(param) && instance_find(&carried, param->valuestring)) ||
           context_refuse(context, reason_for(context, REASON_NO_INSTANCE),
                          "The param '%s' must be the id of an instance that you carry.",
                          question->name);
}

static bool read_pos(const cJSON *param, struct vec3 *pos) {
    double yaw_deg = 0;
    int members = 1 + cJSON_IsNumber(json_get(param, "yaw_deg"));
    return param_as_pos(param, pos, &yaw_deg) &&
           (cJSON_IsArray(param) || cJSON_GetArraySize(param) == members) &&
           fabs(yaw_deg) <= YAW_MAX_DEG &&
           fmax(fabs(pos->x), fmax(fabs(pos->y), fabs(pos->z))) <= COORDINATE_MAX;
}

static bool is_in_sight(const struct context *context, struct vec3 pos) {
    struct interactor interactor = character_interactor(context->world, context->player);
    struct line line = {reach_eye(context->player->now.pos, &interactor),
                        vec3_raised(pos, CLEARANCE_M)};
    struct obstacle obstacle;
    return line.to.y >= context->room->layout->ground_y &&
           !obstacle_on_line(context->world, context->room, &line, &obstacle);
}

static bool check_pos(const struct context *context, const struct question *question,
                      const cJSON *param, bool with_geometry) {
    struct vec3 pos;
    if (!read_pos(param, &pos))
        return context_refuse(
            context, REASON_BAD_REQUEST,
            "The param '%s' must be [x, y, z], or {\"pos\": [x, y, z], \"yaw_deg\": 90}.",
            question->name);
    if (!with_geometry) return true;
    double distance_m = vec3_distance(context->player->now.pos, pos);
    if (distance_m <= question->max_m + 1e-9)
        return is_in_sight(context, pos) ||
               context_refuse(context, reason_for(context, REASON_NO_SIGHT),
                              "You cannot see the position '%s'.", question->name);
    context_refuse(context, reason_for(context, REASON_OUT_OF_REACH),
                   "The position '%s' is %.2f m away; the limit is %.2f m.", question->name,
                   distance_m, question->max_m);
    refusal_add_number(context->refusal, "distance_m", distance_m);
    refusal_add_number(context->refusal, "limit_m", question->max_m);
    return false;
}

static bool check_param(const struct context *context, const struct question *question,
                        bool with_geometry) {
    const cJSON *param = json_get(context->params, question->name);
    switch (question->type) {
    case QUESTION_COUNT: return check_count(context, question, param);
    case QUESTION_TEXT: return check_text(context, question, param);
    case QUESTION_INSTANCE: return check_instance(context, question, param);
    default: return check_pos(context, question, param, with_geometry);
    }
}

static bool name_param(const struct context *context, const char *name) {
    refusal_add_text(context->refusal, "param", name);
    return false;
}

bool asking_check(const struct context *context, const struct ask *ask, bool with_geometry) {
    if (context->for_row) return true;
    JSON_EACH(param, context->params) {
        if (ask_find(ask, param->string)) continue;
        context_refuse(context, REASON_BAD_REQUEST, "One of the params was not asked for.");
        return name_param(context, param->string);
    }
    EACH(const struct question, question, ask->questions)
        if (!check_param(context, question, with_geometry))
            return name_param(context, question->name);
    return true;
}
