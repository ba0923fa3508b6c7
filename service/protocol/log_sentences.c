#include "protocol/log_sentences.h"

#include "base/text.h"
#include "json/reader.h"

#include <fnmatch.h>
#include <time.h>

/* The first wording whose pattern matches, and whose every blank can be filled, is used.
 *   {field}    that member of the JSON
 *   {?field}   nothing, but the member must be there, and not false
 *   {@name}    what the function of that name in `fillers` gives, which is usually a link */
struct wording {
    const char *pattern, *words;
};

// clang-format off
static const struct wording routes[] = {
    {"POST /session",             "signed in"},
    {"PUT /session/password",     "changed their own password"},
    {"POST /setup",               "{?first_account}made the first account, by the setup link"},
    {"POST /setup",               "signed in"},
    {"POST /accounts",            "made the account {name}, with the role {role}"},
    {"PATCH /accounts/*",         "{?password_set}reset the password of {name}, and changed their role from {previous_role} to {role}"},
    {"PATCH /accounts/*",         "{?password_set}reset the password of {name}"},
    {"PATCH /accounts/*",         "changed the role of {name} from {previous_role} to {role}"},
    /* Older lines do not say which it was. */
    {"PATCH /accounts/*",         "set the password or the role of {name}, whose role was then {role}"},
    {"DELETE /accounts/*",        "deleted the account {@id}"},
    {"POST /keys",                "made the API key “{name}”, with the role {role}"},
    {"DELETE /keys/*",            "revoked the API key “{name}”"},
    {"POST /tokens",              "made a token for the host {player}"},
    {"POST /backups",             "made the backup {file}"},
    {"GET /backups/*",            "downloaded the backup {@id}"},

    {"POST /icons",               "uploaded an icon"},
    {"POST /import",              "imported a file that {@changes}"},
    {"POST /import",              "imported a file"},
    {"POST /revisions/*/restore", "restored {@named_revision}, which {@changes}"},
    {"POST /revisions/*/undo",    "undid {@named_revision}, which {@changes}"},

    {"POST /rooms",               "made the room {@room} from the layout {@layout}"},
    {"POST /rooms",               "made a room from the layout {@layout}"},
    {"DELETE /rooms/*",           "deleted the room {@id}"},
    {"POST /rooms/*/reset",       "{?to_spawn}reset the room {@room}, and sent its players to the spawn"},
    {"POST /rooms/*/reset",       "reset the room {@room}"},
    {"POST /*/*/actions",         "{@actions}"},
    {"POST /stores/*/*/actions",  "{@actions}"},
    {"POST /play/teleport",       "moved the test player {@player}"},
    {"POST /players/*/release",   "stopped what {@player} was doing"},
    {"POST /players/*/kick",      "kicked {@player}"},
    {"PUT /players/*/ban",        "banned {@player} until {@until}, for “{reason}”"},
    {"PUT /players/*/ban",        "banned {@player}, for “{reason}”"},
    {"PUT /players/*/ban",        "banned {@player}"},
    {"DELETE /players/*/ban",     "lifted the ban on {@player}"},
    {"GET /players/*/export",     "exported the data of {@player}"},
    {"DELETE /players/*",         "erased a player, who is now known only as {@id}"},
    {"POST /instances/*/return",  "returned {@stack} to {@player}"},

    /* Any other save of content. These patterns are for paths of one part and of two. */
    {"* /*",                      "{@changes}"},
    {"* /*/*",                    "{@changes}"},
    {NULL},
};

/* By an action's type. */
static const struct wording actions[] = {
    {"give",          "gave {count} × {@item} to {@subject}"},
    {"give",          "gave {@item} to {@subject}"},
    {"take",          "took {count} × {@item} from {@subject}"},
    {"take",          "took {@item} from {@subject}"},
    {"take",          "took {count} of {@stack} from {@subject}"},
    {"take",          "took {@stack} from {@subject}"},
    {"take",          "took items from {@subject}"},
    {"adjust",        "changed {attribute} of {@subject} by {by}"},
    {"adjust",        "set {attribute} of {@subject} to {to}"},
    {"adjust",        "changed {var} of {@subject} by {by}"},
    {"adjust",        "set {var} of {@subject} to {to}"},
    {"apply_effect",  "put the effect {@effect} on {@subject}"},
    {"remove_effect", "took the effect {@effect} off {@subject}"},
    {"teleport",      "teleported {@subject}"},
    {"set_state",     "set {@object} in {@subject} to “{state}”"},
    {"set_enabled",   "{?enabled}enabled {@object} in {@subject}"},
    {"set_enabled",   "disabled {@object} in {@subject}"},
    {"*",             "ran the action {type} on {@subject}"},
    {NULL},
};
// clang-format on

enum { ACTIONS_SHOWN = 3 };

struct composer {
    sentence *out;
    const struct admin_log_row *line;
    const struct catalogue *catalogue;
    struct arena *arena;
    const char *path[3]; /* The first parts of the route's path, or NULL. */
    const cJSON *detail;
    const cJSON *fields; /* What blanks are filled from: `detail`, or one of its actions. */
};

static bool compose(struct composer *composer, const struct wording *wordings, const char *subject);

/* False if there is no `text`. It is copied, and cut if long. */
static bool say(struct composer *composer, const char *text) {
    char excerpt[EXCERPT_SIZE];
    if (!text) return false;
    VEC_PUSH(*composer->out,
             (struct sentence_part){arena_text(composer->arena, text_excerpt(excerpt, text))});
    return true;
}

/* False if there is no `id`. */
static bool link_to(struct composer *composer, const char *text, const char *kind, const char *id) {
    if (!id || !say(composer, text && *text ? text : id)) return false;
    struct sentence_part *part = &composer->out->at[composer->out->count - 1];
    part->link[0] = kind;
    part->link[1] = arena_text(composer->arena, id);
    return true;
}

static bool link_definition(struct composer *composer, enum collection collection, const char *id) {
    const struct definition *found =
        id ? catalogue_find(composer->catalogue, collection, id) : NULL;
    if (!found) return say(composer, id);
    return link_to(composer, json_text(found->source, "name", id), collection_names[collection],
                   id);
}

static bool link_revision(struct composer *composer, const char *number) {
    return number && link_to(composer, arena_format(composer->arena, "revision %s", number),
                             "revisions", number);
}

/* A string or a number, as text; or NULL. */
static const char *field(const struct composer *composer, const char *name) {
    const cJSON *value = json_get(composer->fields, name);
    return cJSON_IsNumber(value) ? arena_format(composer->arena, "%.15g", value->valuedouble)
                                 : cJSON_GetStringValue(value);
}

static const char *id_under(const struct composer *composer, const char *first_part) {
    return text_equal(composer->path[0], first_part) ? composer->path[1] : NULL;
}

static bool fill_id(struct composer *composer) {
    return say(composer, composer->path[1]);
}

static bool fill_player(struct composer *composer) {
    const struct admin_log_row *line = composer->line;
    if (!line->player_name) return say(composer, line->player);
    return link_to(composer, line->player_name, "players", line->player);
}

static bool fill_room(struct composer *composer) {
    const char *id = id_under(composer, "rooms");
    return link_to(composer, NULL, "rooms", id ? id : field(composer, "id"));
}

/* Whom or what the route's actions were applied to. */
static bool fill_subject(struct composer *composer) {
    const char *kind = id_under(composer, "stores"), *key = composer->path[2];
    if (!kind) return id_under(composer, "rooms") ? fill_room(composer) : fill_player(composer);
    if (composer->line->player) return say(composer, "the mail of ") && fill_player(composer);
    if (!key) return false;
    link_to(composer, arena_format(composer->arena, "%s “%s”", kind, key), "stores", kind);
    composer->out->at[composer->out->count - 1].link[2] = key;
    return true;
}

static bool fill_stack(struct composer *composer) {
    const char *id = id_under(composer, "instances");
    const char *item = json_text(composer->fields, "item", composer->line->item);
    const struct definition *found =
        item ? catalogue_find(composer->catalogue, COLLECTION_ITEMS, item) : NULL;
    const char *name = found ? json_text(found->source, "name", item) : NULL;
    return link_to(composer,
                   name ? arena_format(composer->arena, "a stack of %s", name) : "a stack",
                   "instances", id ? id : field(composer, "instance"));
}

static bool fill_object(struct composer *composer) {
    return say(composer, field(composer, "object")) ||
           say(composer, json_text(composer->detail, "object", NULL));
}

static bool fill_item(struct composer *composer) {
    return link_definition(composer, COLLECTION_ITEMS, field(composer, "item"));
}

static bool fill_effect(struct composer *composer) {
    return link_definition(composer, COLLECTION_EFFECTS, field(composer, "effect"));
}

static bool fill_layout(struct composer *composer) {
    return link_definition(composer, COLLECTION_LAYOUTS, field(composer, "layout"));
}

static bool fill_named_revision(struct composer *composer) {
    return link_revision(composer, id_under(composer, "revisions"));
}

static bool fill_until(struct composer *composer) {
    time_t until_s = json_integer(composer->fields, "until_ms", 0) / 1000;
    struct tm parts;
    char text[64];
    return until_s && gmtime_r(&until_s, &parts) &&
           strftime(text, sizeof text, "%Y-%m-%d %H:%M UTC", &parts) && say(composer, text);
}

/* What goes before one of the `count` entries of a list in a sentence. */
static void say_separator(struct composer *composer, int64_t index, int64_t count) {
    if (index) say(composer, index == count - 1 ? " and " : ", ");
}

static void say_change(struct composer *composer, const cJSON *entry) {
    const char *part = json_text(entry, "collection", "");
    int collection = text_index(collection_names, COLLECTION_COUNT, part);
    say(composer, arena_format(composer->arena, "%s the ", json_text(entry, "change", "changed")));
    if (collection < 0) {
        link_to(composer, part, "rules", "");
        composer->out->at[composer->out->count - 1].link[1] = NULL;
    } else {
        say(composer, arena_format(composer->arena, "%s ", collection_nouns[collection]));
        link_definition(composer, (enum collection)collection, json_text(entry, "id", NULL));
    }
}

static bool fill_changes(struct composer *composer) {
    const struct admin_log_row *line = composer->line;
    const char *revision = field(composer, "revision");
    if (!revision) return false;
    cJSON *first = line->changes ? json_parse(line->changes, strlen(line->changes), NULL) : NULL;
    int64_t shown = 0, rest = line->change_count - cJSON_GetArraySize(first);
    JSON_EACH(entry, first) {
        say_separator(composer, shown++, cJSON_GetArraySize(first) + (rest > 0));
        say_change(composer, entry);
    }
    cJSON_Delete(first);
    if (!shown)
        say(composer, "changed the content");
    else if (rest > 0)
        say(composer, arena_format(composer->arena, " and %lld more", (long long)rest));
    return say(composer, ", in ") && link_revision(composer, revision);
}

static bool fill_actions(struct composer *composer) {
    const cJSON *list = json_get(composer->detail, "actions");
    int count = cJSON_GetArraySize(list), shown = 0;
    JSON_EACH(action, list) {
        say_separator(composer, shown, MIN(count, ACTIONS_SHOWN + 1));
        if (shown++ == ACTIONS_SHOWN) {
            say(composer, arena_format(composer->arena, "%d more", count - ACTIONS_SHOWN));
            break;
        }
        composer->fields = action;
        compose(composer, actions, json_text(action, "type", ""));
    }
    composer->fields = composer->detail;
    return count || (say(composer, "ran no actions on ") && fill_subject(composer));
}

static const struct filler {
    const char *name;
    bool (*fill)(struct composer *composer);
} fillers[] = {
    {"actions", fill_actions}, {"changes", fill_changes},
    {"effect", fill_effect},   {"id", fill_id},
    {"item", fill_item},       {"layout", fill_layout},
    {"object", fill_object},   {"named_revision", fill_named_revision},
    {"player", fill_player},   {"room", fill_room},
    {"stack", fill_stack},     {"subject", fill_subject},
    {"until", fill_until},
};

static bool fill_blank(struct composer *composer, const char *blank) {
    if (*blank == '?') return json_bool(composer->fields, blank + 1, false);
    if (*blank != '@') return say(composer, field(composer, blank));
    for (size_t i = 0; i < COUNT_OF(fillers); i++)
        if (text_equal(fillers[i].name, blank + 1)) return fillers[i].fill(composer);
    return false;
}

static bool fill_blanks(struct composer *composer, const char *words) {
    char *rest = arena_text(composer->arena, words);
    while (rest) {
        const char *fixed = strsep(&rest, "{"), *blank = strsep(&rest, "}");
        if (*fixed) say(composer, fixed);
        if (blank && !fill_blank(composer, blank)) return false;
    }
    return true;
}

static bool compose(struct composer *composer, const struct wording *wordings,
                    const char *subject) {
    size_t said = composer->out->count;
    for (const struct wording *it = wordings; it->pattern; it++) {
        if (fnmatch(it->pattern, subject, FNM_PATHNAME) == 0 && fill_blanks(composer, it->words))
            return true;
        composer->out->count = said;
    }
    return false;
}

void sentence_of_log_line(sentence *out, const struct admin_log_row *line,
                          const struct catalogue *catalogue, struct arena *arena) {
    const struct admin_log_record *saved = &line->saved;
    cJSON *detail = saved->detail ? json_parse(saved->detail, strlen(saved->detail), NULL) : NULL;
    struct composer composer = {out, line, catalogue, arena, .detail = detail, .fields = detail};
    char *rest = arena_text(arena, saved->action);
    strsep(&rest, "/");
    for (size_t i = 0; i < COUNT_OF(composer.path); i++) composer.path[i] = strsep(&rest, "/");

    out->count = 0;
    say(&composer, arena_format(arena, "%s ", saved->actor ? saved->actor : "Somebody"));
    if (!compose(&composer, routes, saved->action))
        say(&composer, arena_format(arena, "sent %s", saved->action));
    fill_blanks(&composer, json_text(detail, "ref", NULL) ? " (ref {ref})." : ".");
    cJSON_Delete(detail);
}

void sentence_add_text(const sentence *parts, struct buffer *text) {
    EACH(const struct sentence_part, part, *parts) buffer_add_text(text, part->text);
}
