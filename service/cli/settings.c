/* What the command line and the environment can say. One table gives each flag its variable,
 * default, check and help. */
#include "cli/cli.h"

#include <ctype.h>

#define SECOND_MS INT64_C(1000)
#define MINUTE_MS (60 * SECOND_MS)
#define HOUR_MS (60 * MINUTE_MS)
#define DAY_MS (24 * HOUR_MS)
#define CENTURY_MS (36500 * DAY_MS)

enum {
    CLI_DATA = CLI_SERVE | CLI_AUDIT | CLI_BACKUP | CLI_RESTORE | CLI_ADMIN | CLI_TOKEN | CLI_BOTS,
    /* Backups have it so that they refuse, and do not quietly turn to the data folder. */
    CLI_DATABASE = CLI_SERVE | CLI_AUDIT | CLI_BACKUP | CLI_RESTORE | CLI_ADMIN | CLI_NEW_TIMELINE,
};

// clang-format off
#define FIELD(type, field) FLAG_##type, offsetof(struct settings, field)

static const struct flag flags[] = {
    {"data", CLI_DATA, FIELD(TEXT, data), "DIR", "./data",
     .help = "The data folder"},
    {"database", CLI_DATABASE, FIELD(TEXT, store.database), "URL",
     .help = "PostgreSQL in place of the data folder: postgres://USER@HOST/NAME"},
    {"game", CLI_SERVE | CLI_BOTS, FIELD(ENDPOINT, game), "ADDR:PORT", "127.0.0.1:7420",
     .help = "The game port"},
    {"admin", CLI_SERVE | CLI_HEALTH, FIELD(ENDPOINT, admin), "ADDR:PORT", "127.0.0.1:7421",
     .help = "The port for the admin and the HTTP API"},
    {"peer", CLI_SERVE, FIELD(ENDPOINT, peer), "ADDR:PORT", "127.0.0.1:0",
     .help = "With --database, the private port for the other nodes"},
    {"peer-advertise", CLI_SERVE, FIELD(ENDPOINT, peer_advertise), "ADDR:PORT",
     .help = "Where the other nodes reach that port, if not at the same address"},
    {"drain-delay", CLI_SERVE, FIELD(DURATION, drain_delay_ms), "TIME", "2s",
     .help = "How long a stopping node goes on serving once /readyz fails", .least = 1,
     .most = 12 * SECOND_MS},
    {"guests", CLI_SERVE, FIELD(SWITCH, guests),
     .help = "Let players in without a token"},
    {"demo", CLI_SERVE, FIELD(SWITCH, demo),
     .help = "Let guests in, and give an empty database the station and a room `station`"},
    {"example", CLI_SERVE, FIELD(CHOICE, example), "station|outpost",
     .help = "Let guests in, and play this game. A database with another game is refused"},
    {"tick-hz", CLI_SERVE, FIELD(INTEGER, tick_hz), "N", "10",
     .help = "How often each room sends poses and views", .least = 1, .most = 120},

    {"token-keys", CLI_SERVE, FIELD(TEXT, logins.keys), "FILE|URL",
     .help = "The JWKS of a login provider, whose tokens then log players in"},
    {"token-keys-refresh", CLI_SERVE, FIELD(DURATION, logins.keys_refresh_ms), "TIME", "5m",
     .help = "How often those keys are fetched again", .least = SECOND_MS, .most = DAY_MS},
    {"token-issuer", CLI_SERVE, FIELD(TEXT, logins.provider.issuer), "TEXT",
     .help = "The iss that the provider's tokens must have"},
    {"token-audience", CLI_SERVE, FIELD(TEXT, logins.provider.audience), "TEXT",
     .help = "What the provider's tokens must have in aud, as must any other that has an aud"},
    {"token-subject-claim", CLI_SERVE, FIELD(TEXT, logins.provider.subject_claim), "CLAIM", "sub",
     .help = "Where the provider's tokens have the player's id"},
    {"token-name-claim", CLI_SERVE, FIELD(TEXT, logins.provider.name_claim), "CLAIM", "name",
     .help = "Where they have the player's name, such as user_metadata.name"},

    {"public-url", CLI_SERVE, FIELD(TEXT, public_url), "URL",
     .help = "Where browsers reach the admin, if not by IP address or localhost"},
    {"game-url", CLI_SERVE, FIELD(TEXT, game_url), "URL",
     .help = "Where the playground reaches the game port, if that cannot be worked out"},
    {"trusted-proxies", CLI_SERVE, FIELD(TEXT, trusted_proxies), "LIST",
     .help = "Addresses and CIDR ranges, with commas, whose X-Forwarded-For is believed"},

    {"log-level", CLI_SERVE, FIELD(CHOICE, log_level), "debug|info|warn|error", "info",
     .help = "The least that is logged"},
    {"log-format", CLI_SERVE, FIELD(CHOICE, log_format), "text|json", "text",
     .help = "How each line is written"},

    {"prune-history-after", CLI_SERVE, FIELD(DURATION, retention.history_ms), "TIME", "90d",
     .help = "How long the ledger, the event feed and the admin's log are kept; or never",
     .least = 0, .most = CENTURY_MS},
    {"prune-keys-after", CLI_SERVE, FIELD(DURATION, retention.receipt_ms), "TIME", "1d",
     .help = "How long idempotency keys are kept", .least = DAY_MS, .most = CENTURY_MS},
    {"prune-guests-after", CLI_SERVE, FIELD(DURATION, retention.guest_ms), "TIME", "30d",
     .help = "How long an absent guest and their items are kept; or never",
     .least = 0, .most = CENTURY_MS},
    {"backup-every", CLI_SERVE, FIELD(DURATION, backup_every_ms), "TIME", "never",
     .help = "How often to make a backup", .least = 0, .most = CENTURY_MS},
    {"backups-kept", CLI_SERVE, FIELD(INTEGER, backups_kept), "N", "7",
     .help = "How many backups stay in the data folder; 0 keeps all", .least = 0, .most = 1000000},
    {"unload-after", CLI_SERVE, FIELD(DURATION, idle_ms), "TIME", "1m",
     .help = "How long an unused room or player stays in memory", .least = 1, .most = CENTURY_MS},
    {"max-rooms-per-player", CLI_SERVE, FIELD(INTEGER, rooms_per_player), "N", "4",
     .help = "Rooms that one player has made on demand", .least = 1, .most = 1000000},

    {"webhook", CLI_SERVE, FIELD(TEXT, webhook.url), "URL",
     .help = "Where to post the event feed, signed with LATCH_WEBHOOK_SECRET"},
    {"webhook-types", CLI_SERVE, FIELD(TEXT, webhook.types), "LIST",
     .help = "Of item, use, money, emit, join and leave, with commas; by default the first four"},
    {"webhook-player", CLI_SERVE, FIELD(TEXT, webhook.player), "ID",
     .help = "Post only this player's events"},
    {"webhook-room", CLI_SERVE, FIELD(TEXT, webhook.room), "ID",
     .help = "Post only this room's events"},
    {"webhook-start", CLI_SERVE, FIELD(CHOICE, webhook.start), "now|oldest", "now",
     .help = "Where in the feed a database's first webhook begins"},
    {"webhook-batch-size", CLI_SERVE, FIELD(INTEGER, webhook.batch_events), "N", "500",
     .help = "The most events in one request", .least = 1, .most = QUERY_LIMIT_MAX},
    {"webhook-timeout", CLI_SERVE, FIELD(DURATION, webhook.timeout_ms), "TIME", "15s",
     .help = "How long the receiver has to answer", .least = 100, .most = 5 * MINUTE_MS},

    {"content", CLI_CONVERT, FIELD(TEXT, content), "FILE",
     .help = "The pack that it will be merged into, to match names and check references"},
    {"sheet", CLI_EXPORT, FIELD(CHOICE, sheet), "items|tables", "items",
     .help = "What the sheet is to hold"},
    {"format", CLI_EXPORT, FIELD(CHOICE, format), "csv|xlsx", "csv",
     .help = "CSV, or an Excel workbook"},
    {"separator", CLI_EXPORT, FIELD(CHOICE, separator), ",|;", ",",
     .help = "What is between the cells of CSV; a semicolon also makes decimals commas"},
    /* All by default: the server on this folder may have been told to keep more than 7. */
    {"backups-kept", CLI_BACKUP, FIELD(INTEGER, backups_kept), "N", "0",
     .help = "How many backups stay in the data folder; 0 keeps all", .least = 0, .most = 1000000},
    {"json", CLI_AUDIT, FIELD(SWITCH, json),
     .help = "Print the report as JSON"},
    {"role", CLI_ADMIN, FIELD(CHOICE, role), "viewer|support|designer|admin",
     .help = "What the account may do; by default what it could before, or admin for a new one"},
    {"timeout", CLI_HEALTH, FIELD(DURATION, timeout_ms), "TIME", "5s",
     .help = "How long to wait", .least = 1, .most = HOUR_MS},

    {"role", CLI_TOKEN, FIELD(CHOICE, role), "player|host", "player",
     .help = "A host is trusted to speak for many players"},
    {"room", CLI_TOKEN, FIELD(TEXT, room), "ID",
     .help = "The only room allowed"},
    {"name", CLI_TOKEN, FIELD(TEXT, name), "NAME",
     .help = "What other players see"},
    {"ttl", CLI_TOKEN, FIELD(DURATION, ttl_ms), "TIME", "1h",
     .help = "How long it is good for", .least = SECOND_MS, .most = 365 * DAY_MS},

    {"room", CLI_BOTS, FIELD(TEXT, room), "ID", "station",
     .help = "The room to join"},
    {"layout", CLI_BOTS, FIELD(TEXT, layout), "ID",
     .help = "The layout to make the room from, if there is no such room"},
    {"count", CLI_BOTS, FIELD(INTEGER, count), "N", "8",
     .help = "How many bots", .least = 1, .most = 10000},
    {"seconds", CLI_BOTS, FIELD(INTEGER, seconds), "N", "0",
     .help = "How long they play; 0 is until interrupted", .least = 0, .most = 1000000000},
    {"seed", CLI_BOTS, FIELD(INTEGER, seed), "N", "1",
     .help = "What their choices follow from", .least = 0, .most = 1000000000},
    {"guests", CLI_BOTS, FIELD(SWITCH, guests),
     .help = "Come as guests, even if there is a token secret"},
};
// clang-format on

flag_vec flags_for(enum subcommand_bit subcommand) {
    flag_vec chosen = {0};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (flags[i].subcommands & subcommand) VEC_PUSH(chosen, flags[i]);

    for (size_t i = 0; subcommand == CLI_SERVE && i < GATEWAY_LIMIT_COUNT; i++) {
        const struct gateway_limit *limit = &gateway_limit_table[i];
        struct flag flag = {.name = limit->flag,
                            .type = FLAG_INTEGER,
                            .offset = offsetof(struct settings, limits) + limit->offset,
                            .placeholder = "N",
                            .help = limit->help,
                            .least = limit->least,
                            .most = limit->most};
        text_format(flag.by_default, sizeof flag.by_default, "%lld", (long long)limit->by_default);
        VEC_PUSH(chosen, flag);
    }
    return chosen;
}

void flag_variable(const struct flag *flag, char name[VARIABLE_NAME_SIZE]) {
    text_format(name, VARIABLE_NAME_SIZE, "LATCH_%s", flag->name);
    for (char *at = name; *at; at++) *at = *at == '-' ? '_' : (char)toupper(*at);
}

static bool read_switch(const char *text, bool *on) {
    static const char *const words[] = {"0", "1", "false", "true", "no", "yes", "off", "on"};
    int index = text_index(words, COUNT_OF(words), text);
    *on = index % 2 == 1;
    return index >= 0;
}

/* Returns what follows the digits, or NULL if there are none. */
static const char *read_digits(const char *text, int64_t *number) {
    char *rest;
    *number = strtoll(text, &rest, 10);
    return isdigit((unsigned char)*text) ? rest : NULL;
}

static const struct unit {
    const char *name;
    int64_t ms;
} units[] = {{"d", DAY_MS}, {"h", HOUR_MS}, {"m", MINUTE_MS}, {"s", SECOND_MS}, {"ms", 1}};

/* A bare 0 is refused: it could mean either at once or never. */
static bool read_duration(const char *text, int64_t *ms) {
    *ms = 0;
    if (text_equal(text, "never")) return true;
    const char *unit = read_digits(text, ms);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (text_equal(unit, units[i].name))
            return *ms > 0 && !__builtin_mul_overflow(*ms, units[i].ms, ms);
    return false;
}

static void expect_duration(const struct flag *flag, char expected[EXPECTATION_SIZE]) {
    const struct unit *least = units, *most = units;
    int64_t least_ms = MAX(flag->least, 1);
    while (least_ms % least->ms) least++;
    while (flag->most % most->ms) most++;
    text_format(expected, EXPECTATION_SIZE,
                "a time from %lld%s to %lld%s, with a unit (ms, s, m, h or d)%s",
                (long long)(least_ms / least->ms), least->name, (long long)(flag->most / most->ms),
                most->name, flag->least ? "" : ", or never");
}

static bool read_choice(const char *words, const char *text, int64_t *position) {
    for (*position = 0;; ++*position) {
        size_t size = strcspn(words, "|");
        if (size == strlen(text) && strncmp(words, text, size) == 0) return true;
        if (!words[size]) return false;
        words += size + 1;
    }
}

bool flag_set(const struct flag *flag, const char *text, struct settings *settings,
              char expected[EXPECTATION_SIZE]) {
    void *field = (char *)settings + flag->offset;
    int64_t *number = field;
    switch (flag->type) {
    case FLAG_SWITCH:
        text_copy(expected, EXPECTATION_SIZE, "true or false");
        return read_switch(text, field);
    case FLAG_TEXT:
        text_copy(expected, EXPECTATION_SIZE, "a value");
        *(const char **)field = text;
        return *text;
    case FLAG_ENDPOINT:
        text_copy(expected, EXPECTATION_SIZE,
                  "an address and a port, like 127.0.0.1:7420 or [::1]:7420");
        return endpoint_parse(text, field);
    case FLAG_CHOICE:
        text_format(expected, EXPECTATION_SIZE, "one of %s", flag->placeholder);
        return read_choice(flag->placeholder, text, number);
    case FLAG_INTEGER:
        text_format(expected, EXPECTATION_SIZE, "a whole number from %lld to %lld",
                    (long long)flag->least, (long long)flag->most);
        if (!text_equal(read_digits(text, number), "")) return false;
        break;
    case FLAG_DURATION:
        expect_duration(flag, expected);
        if (!read_duration(text, number)) return false;
        break;
    }
    return *number >= flag->least && *number <= flag->most;
}
