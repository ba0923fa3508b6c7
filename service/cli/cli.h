/* What the files of the `latch` command share. */
#pragma once

#include "app/app.h"
#include "base/text.h"
#include "gateway/limits.h"
#include "login/logins.h"
#include "peer/peers.h"
#include "store/store.h"
#include "webhook/webhook.h"
#include "json/reader.h"
#include <uv.h>

#include <stdio.h>
#include <sys/socket.h>

/* ---- terminal.c ---- */
/* Says why the command fails. Returns false, for `return cli_error(...)`. */
PRINTF_LIKE(1) bool cli_error(const char *format, ...);
/* From now on errors are lines of the log, in its format. */
void cli_errors_to_log(void);

/* Until progress_end(), says now and then that `doing` goes on. A quick job says nothing. */
NEVER_NULL struct progress *progress_begin(const char *doing);
/* The same, for a job that says what it is doing. `describe` is called on another thread. */
typedef void progress_describer(void *context, char *text, size_t size);
NEVER_NULL struct progress *progress_begin_described(progress_describer *describe, void *context);
void progress_end(struct progress *progress);

/* One line of standard input, without its end. A terminal gets `prompt`, and does not echo. */
bool terminal_read_hidden(const char *prompt, struct buffer *line);

/* ---- endpoint.c ---- */
enum { HOST_SIZE = 256, ENDPOINT_TEXT_SIZE = HOST_SIZE + 8 };

struct endpoint {
    char host[HOST_SIZE]; /* An address, without brackets, or a name. */
    int port;
};

bool endpoint_parse(const char *text, struct endpoint *endpoint);
void endpoint_format(const char *host, int port, char text[ENDPOINT_TEXT_SIZE]);
/* Prefers IPv4 for a name that has both. Prints an error if it has neither. */
bool endpoint_resolve(const struct endpoint *endpoint, struct sockaddr_storage *address);
/* Where a local client reaches a server that listens there: loopback for 0.0.0.0 or ::. */
struct endpoint endpoint_reachable(const struct endpoint *endpoint);

/* ---- settings.c ---- */
enum subcommand_bit {
    CLI_SERVE = 1 << 0,
    CLI_CHECK = 1 << 1,
    CLI_CONVERT = 1 << 2,
    CLI_AUDIT = 1 << 3,
    CLI_BACKUP = 1 << 4,
    CLI_RESTORE = 1 << 5,
    CLI_ADMIN = 1 << 6,
    CLI_TOKEN = 1 << 7,
    CLI_BOTS = 1 << 8,
    CLI_HEALTH = 1 << 9,
    CLI_EXPORT = 1 << 10,
    CLI_COPY = 1 << 11,
    CLI_NEW_TIMELINE = 1 << 12,
};

enum { ROLE_NOT_GIVEN = -1 };
enum { EXAMPLE_NOT_GIVEN = -1, EXAMPLE_STATION, EXAMPLE_OUTPOST };
enum { SHEET_OF_ITEMS, SHEET_OF_TABLES };
enum { SHEET_AS_CSV, SHEET_AS_XLSX };

enum { WEBHOOK_START_NOW, WEBHOOK_START_OLDEST };

struct webhook_flags {
    const char *url, *types, *player, *room;
    int64_t start, batch_events, timeout_ms;
};

/* A command gets the fields of its own flags. The rest are zero, but for `role` and `example`. */
struct settings {
    const char *operand, *second_operand; /* Or NULL. */
    cJSON *import_options;
    struct store_options store; /* Also from `data`, `backups_kept` and the environment. */

    const char *data;
    struct endpoint game, admin, peer, peer_advertise;
    bool guests, demo, json;
    int64_t example, tick_hz, rooms_per_player, idle_ms, drain_delay_ms;
    const char *public_url, *game_url, *trusted_proxies;
    struct login_options logins; /* Only what its own flags set. */
    int64_t log_level, log_format;
    struct retention retention;
    int64_t backup_every_ms, backups_kept;
    struct gateway_limits limits;
    struct webhook_flags webhook;

    const char *content, *room, *layout, *name;
    int64_t role, ttl_ms, timeout_ms, count, seconds, seed, sheet, format, separator;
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
    char by_default[24]; /* The default as it would be typed, or "". */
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

/* ---- data_folder.c ---- */
/* False, having said why, if files that this made there would be closed to the server. */
bool cli_may_write(const char *data);
void cli_print_audit(const struct answer *report);

/* ---- secrets.c ---- */
#define TOKEN_SECRET_FILE "token-secret"

/* Each `secret` is left for free(), or NULL if there is none. A call that fails says why. */

/* The variable's value, or what is in the file that its _FILE form names. */
bool secret_read(const char *variable, char **secret);
/* LATCH_TOKEN_SECRET, or else the one kept in the data folder. */
bool token_secret_read(const char *data, char **secret);
/* Says on standard error where token_secret_read() found it. */
void token_secret_print_source(const char *data);
/* Puts the data folder's secret aside if the server will refuse what it signs, so that `latch
 * token` does not use it. The caller has locked the folder. */
void token_secret_retire(const char *data, const struct token_secrets *in_use);
/* Draws one and keeps it in the data folder, which the caller has locked. */
bool token_secret_make(const char *data, char **secret);

/* ---- backup_schedule.c ---- */
/* It must stay put until the loop has ended. */
struct backup_schedule {
    struct app *app;
    int64_t every_ms;
    bool stopped;
    uv_timer_t timer;
    struct query_task query_task;
};

/* With an interval of 0 it makes none. */
void backup_schedule_start(struct backup_schedule *schedule, uv_loop_t *uv, struct app *app,
                           int64_t every_ms);
/* A backup that has begun is finished. */
void backup_schedule_stop(struct backup_schedule *schedule);

/* ---- serve_node.c ---- */
struct gateway;

/* Zeroed on a single server. It must stay put. */
struct serve_node {
    struct peers *peers;
    struct app *app;
    int64_t drain_delay_ms;
    bool leaving;
};

/* Binds the peer port, or says why not. The secrets are borrowed. */
bool serve_node_open(struct serve_node *node, const struct settings *settings, const char *secret,
                     const char *previous_secret);
void serve_node_start(struct serve_node *node, uv_loop_t *uv, struct app *app);
/* Ends the process with status 1 if it has not ended by itself in time. */
void serve_node_limit_stopping(void);
/* Runs the loop until what it holds has gone to other nodes, and then its clients. */
void serve_node_leave(struct serve_node *node, uv_loop_t *uv, struct gateway *gateway);

/* ---- webhook_flags.c ---- */
/* Says why if they will not do. Without --webhook, the options have no `url`. */
bool webhook_flags_read(const struct webhook_flags *flags, struct webhook_options *options);

/* ---- The subcommands. Each returns whether it succeeded, having said why if not. ---- */
bool cli_serve(const struct settings *settings);
bool cli_check(const struct settings *settings);
bool cli_convert(const struct settings *settings);
bool cli_export(const struct settings *settings);
bool cli_audit(const struct settings *settings);
bool cli_backup(const struct settings *settings);
bool cli_restore(const struct settings *settings);
bool cli_copy(const struct settings *settings);
bool cli_new_timeline(const struct settings *settings);
bool cli_admin(const struct settings *settings);
bool cli_token(const struct settings *settings);
bool cli_bots(const struct settings *settings);
bool cli_health(const struct settings *settings);

/* UTC. */
int64_t cli_now_ms(void);
