/* What the command line and the environment can say. One table gives each flag its variable,
 * default, check and help. */
#pragma once

#include "base/vec.h"
#include "cli/endpoint.h"
#include "gateway/limits.h"
#include "store/store.h"
#include "json/reader.h"

enum subcommand_bit {
    FOR_SERVE = 1 << 0,
    FOR_CHECK = 1 << 1,
    FOR_CONVERT = 1 << 2,
    FOR_AUDIT = 1 << 3,
    FOR_BACKUP = 1 << 4,
    FOR_RESTORE = 1 << 5,
    FOR_ADMIN = 1 << 6,
    FOR_TOKEN = 1 << 7,
    FOR_BOTS = 1 << 8,
    FOR_HEALTH = 1 << 9,
};

enum { ROLE_NOT_GIVEN = -1 };

/* A command gets the fields of its own flags. The rest are zero, but for `role`. */
struct settings {
    const char *operand; /* Or NULL. */
    cJSON *import_options;

    const char *data;
    struct endpoint game, admin;
    bool guests, demo, json;
    int64_t tick_hz, rooms_per_player, idle_ms;
    const char *public_url, *game_url, *trusted_proxies;
    int64_t log_level, log_format;
    struct retention retention;
    int64_t backup_every_ms, backups_kept;
    struct gateway_limits limits;

    const char *content, *room, *layout, *name;
    int64_t role, ttl_ms, timeout_ms, count, seconds, seed;
};

enum flag_type {
    FLAG_SWITCH,   /* bool */
    FLAG_TEXT,     /* const char *, NULL if not given */
    FLAG_ENDPOINT, /* struct endpoint */
    FLAG_INTEGER,  /* int64_t, as are the rest */
    FLAG_DURATION, /* In milliseconds; `never` is 0, if `least` allows it. */
    FLAG_CHOICE,   /* The position among the words of its placeholder, like "text|json". */
};

struct flag {
    const char *name; /* Without its dashes. */
    unsigned subcommands;
    enum flag_type type;
    size_t offset;
    const char *placeholder;
    char standard[24]; /* The default as it would be typed, or "". */
    const char *help;
    int64_t least, most;
    bool given; /* On the command line. */
};

typedef VEC(struct flag) flag_vec;

flag_vec flags_for(enum subcommand_bit subcommand);

enum { VARIABLE_NAME_SIZE = 64, EXPECTATION_SIZE = 160 };

/* LATCH_TICK_HZ for tick-hz. */
void flag_variable(const struct flag *flag, char name[VARIABLE_NAME_SIZE]);
/* `text` is borrowed. If it will not do, writes what would, like "a whole number from 1 to 9". */
bool flag_set(const struct flag *flag, const char *text, struct settings *settings,
              char expected[EXPECTATION_SIZE]);

struct store_options settings_store(const struct settings *settings);
