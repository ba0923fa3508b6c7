/* Reads the command line, and runs one subcommand. */
#include "base/map.h"
#include "base/suggestion.h"
#include "cli/cli.h"
#include "import/import.h"

#include <errno.h>
#include <signal.h>
#include <sodium.h>
#include <sys/stat.h>

enum { EXIT_USAGE = 2 };

static const struct subcommand {
    const char *name;
    enum subcommand_bit bit;
    bool (*run)(const struct settings *settings);
    /* Its name, or two names. In brackets if it may be left out; "" if it takes none. */
    const char *operand;
    const char *summary, *more;
} subcommands[] = {
    {"serve", CLI_SERVE, cli_serve, "", "Run the service",
     "Once ready it prints `listening game=ADDR:PORT admin=ADDR:PORT`; port 0 picks a free one.\n"
     "Logs go to standard error. SIGTERM or Ctrl-C saves, tells the clients and exits.\n"
     "A TIME has a unit: 500ms, 30s, 15m, 12h, 90d.\n\n"
     "Secrets, each also as NAME_FILE:\n"
     "  LATCH_ADMIN_KEY              A key with the admin role\n"
     "  LATCH_WEBHOOK_SECRET         Signs webhooks; so does LATCH_WEBHOOK_SECRET_PREVIOUS\n"
     "  LATCH_TOKEN_SECRET           Signs tokens; if unset, one is made in the data folder\n"
     "  LATCH_TOKEN_PROVIDER_SECRET  Verifies a login provider's HS256 tokens\n"
     "  LATCH_TOKEN_SECRET_PREVIOUS  Still accepted, during a rotation"},
    {"check", CLI_CHECK, cli_check, "FILE", "Check a content pack, offline",
     "Prints a path and a cause for each error, and exits 1 if there is any."},
    {"convert", CLI_CONVERT, cli_convert, "FILE", "Print a sheet or map as a content pack, offline",
     "Reads CSV, TSV, JSON, Unreal DataTables, Tiled and LDtk. Warnings go to standard error.\n"
     "Each import option is a flag too, such as --decimal , or --tile-m 2 or --walls Rock,Fence\n"
     "or '--columns[Mass]=weight_kg' or '--classes[Chest]=interactable:crate'."},
    {"export", CLI_EXPORT, cli_export, "FILE",
     "Print a pack's items or loot tables as a sheet, offline",
     "A spreadsheet can open and save it, and `latch convert` reads it back."},
    {"audit", CLI_AUDIT, cli_audit, "", "Check the ledger against what exists",
     "It only reads, so the server may be running. Exits 1 on any difference."},
    {"backup", CLI_BACKUP, cli_backup, "[FILE]", "Make a checked copy of the database",
     "The server may be running. Without FILE, the copy goes in the data folder's backups/."},
    {"restore", CLI_RESTORE, cli_restore, "FILE", "Replace the database with a backup",
     "Stop the server first. FILE is a path, or a name in the data folder's backups/.\n"
     "The database that was there is kept in backups/."},
    {"copy", CLI_COPY, cli_copy, "FROM TO", "Move a game between a data folder and PostgreSQL",
     "Each is a data folder or a postgres:// URL. Stop every server first. TO must have no game.\n"
     "The copy is audited, and is kept whole or not at all. PostgreSQL's password is\n"
     "LATCH_DATABASE_PASSWORD or LATCH_DATABASE_PASSWORD_FILE."},
    {"new-timeline", CLI_NEW_TIMELINE, cli_new_timeline, "",
     "Expire event cursors after a restore of PostgreSQL",
     "Stop every node first. Followers of the feed then know to read the state afresh."},
    {"admin", CLI_ADMIN, cli_admin, "NAME", "Make an account, or reset its password",
     "Stop the server first, unless it has --database. The password is asked for, or read from\n"
     "standard input, LATCH_ADMIN_PASSWORD or LATCH_ADMIN_PASSWORD_FILE. The account's sessions "
     "end."},
    {"token", CLI_TOKEN, cli_token, "PLAYER", "Print a token for a player or a host",
     "It is signed with LATCH_TOKEN_SECRET, or else the secret in the data folder."},
    {"bots", CLI_BOTS, cli_bots, "", "Fill a room with players that use things, shop and trade",
     "They sign their own tokens if there is a token secret, and otherwise come as guests."},
    {"health", CLI_HEALTH, cli_health, "", "Ask a running server whether it is well",
     "Exits 0 if its /healthz says so, and otherwise 1."},
};

static void print_overview(FILE *to) {
    fputs("Latch referees items and interactions in multiplayer games.\n\n"
          "Usage: latch COMMAND [FLAGS]\n\nCommands:\n",
          to);
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        fprintf(to, "  %-12s %s\n", subcommands[i].name, subcommands[i].summary);
    fputs("\nTry `latch serve --demo`, `latch COMMAND --help` or `latch --version`.\n", to);
}

static void print_help(const struct subcommand *subcommand, const flag_vec *flags) {
    printf("%s.\n\nUsage: latch %s%s%s%s\n\n%s\n", subcommand->summary, subcommand->name,
           *subcommand->operand ? " " : "", subcommand->operand, flags->count ? " [FLAGS]" : "",
           subcommand->more);
    if (flags->count) puts("\nFlags, and the variables that stand in for them:");
    EACH(const struct flag, flag, *flags) {
        char usage[64], variable[VARIABLE_NAME_SIZE];
        text_format(usage, sizeof usage, "%s %s", flag->name,
                    flag->placeholder ? flag->placeholder : "");
        flag_variable(flag, variable);
        printf("  --%-36s %s\n      %s", usage, variable, flag->help);
        if (*flag->by_default) printf(" (default %s)", flag->by_default);
        putchar('\n');
    }
}

static const struct subcommand *find_subcommand(const char *name) {
    struct suggestion suggestion = {.written = name};
    for (size_t i = 0; i < COUNT_OF(subcommands); i++) {
        if (text_equal(subcommands[i].name, name)) return &subcommands[i];
        suggestion_offer(&suggestion, subcommands[i].name);
    }
    cli_error("There is no command \"%s\".%s See `latch --help`.", name,
              suggestion_sentence(&suggestion));
    return NULL;
}

struct parser {
    const struct subcommand *subcommand;
    flag_vec flags;
    char **words; /* Those not yet read, ending with NULL. */
    struct settings *settings;
};

static bool is_database_url(const char *text) {
    return text_starts_with(text, "postgres://") || text_starts_with(text, "postgresql://");
}

/* Without quoting it, since it may hold the password. */
static bool refuse_misplaced_url(void) {
    return cli_error("A PostgreSQL URL goes after --database, for a command that has that flag.");
}

static bool set(struct parser *parser, const struct flag *flag, const char *called,
                const char *text) {
    char expected[EXPECTATION_SIZE];
    if (is_database_url(text) && !text_equal(flag->name, "database")) return refuse_misplaced_url();
    return flag_set(flag, text, parser->settings, expected) ||
           cli_error("%s takes %s, not \"%s\".", called, expected, text);
}

static const char *take_value(struct parser *parser, const char *called) {
    if (*parser->words && !text_starts_with(*parser->words, "--")) return *parser->words++;
    cli_error("%s needs a value.", called);
    return NULL;
}

/* The importer knows its own options, and reports those that make no sense. */
static bool read_import_option(struct parser *parser, char *called, const char *value) {
    if (!value) value = take_value(parser, called);
    if (!value) return false;
    char *name = called + 2;
    for (char *at = name; *at && *at != '['; at++)
        if (*at == '-') *at = '_';
    import_set_option(parser->settings->import_options, name, value);
    return true;
}

static bool read_flag(struct parser *parser, const char *word) {
    const char *equals = strchr(word, '='), *value = equals ? equals + 1 : NULL;
    char called[256];
    text_format(called, sizeof called, "%.*s", (int)strcspn(word, "="), word);
    bool two_dashes = text_starts_with(called, "--");
    const char *name = called + 1 + two_dashes;

    struct suggestion suggestion = {.written = name};
    EACH(struct flag, flag, parser->flags) {
        suggestion_offer(&suggestion, flag->name);
        if (!two_dashes || !text_equal(flag->name, name)) continue;
        if (!value) value = flag->type == FLAG_SWITCH ? "true" : take_value(parser, called);
        flag->given = true;
        return value && set(parser, flag, called, value);
    }
    if (two_dashes && parser->subcommand->bit == CLI_CONVERT)
        return read_import_option(parser, called, value);
    if (suggestion.nearest)
        return cli_error("There is no flag %s. Did you mean --%s?", called, suggestion.nearest);
    return cli_error("There is no flag %s.", called);
}

static bool read_words(struct parser *parser) {
    const char *operand = parser->subcommand->operand, *second = strchr(operand, ' ');
    for (bool flags_ended = false; *parser->words;) {
        const char *word = *parser->words++;
        if (!flags_ended && text_equal(word, "--")) {
            flags_ended = true;
        } else if (!flags_ended && word[0] == '-' && word[1]) {
            if (!read_flag(parser, word)) return false;
        } else if (*operand && !parser->settings->operand) {
            parser->settings->operand = word;
        } else if (second && !parser->settings->second_operand) {
            parser->settings->second_operand = word;
        } else {
            return is_database_url(word) ? refuse_misplaced_url()
                                         : cli_error("\"%s\" was not expected.", word);
        }
    }
    if (!parser->settings->operand && *operand && *operand != '[')
        return cli_error("%.*s is missing.", (int)strcspn(operand, " "), operand);
    return !second || parser->settings->second_operand || cli_error("%s is missing.", second + 1);
}

/* What no flag said comes from its variable, or else its default. */
static bool read_environment(struct parser *parser) {
    EACH(const struct flag, flag, parser->flags) {
        char variable[VARIABLE_NAME_SIZE];
        flag_variable(flag, variable);
        const char *value = getenv(variable);
        if (!value || !*value) value = flag->by_default;
        if (!flag->given && *value && !set(parser, flag, variable, value)) return false;
    }
    return true;
}

static bool is_help(const char *word) {
    return text_equal(word, "--help") || text_equal(word, "-h");
}

static int run(const struct subcommand *subcommand, char **words, bool help) {
    for (char **word = words; *word && !text_equal(*word, "--"); word++) help |= is_help(*word);
    struct settings settings = {.import_options = cJSON_CreateObject(),
                                .role = ROLE_NOT_GIVEN,
                                .example = EXAMPLE_NOT_GIVEN};
    struct parser parser = {subcommand, flags_for(subcommand->bit), words, &settings};
    int status = EXIT_SUCCESS;
    if (help) {
        print_help(subcommand, &parser.flags);
    } else if (!read_words(&parser) || !read_environment(&parser)) {
        fprintf(stderr, "See `latch %s --help`.\n", subcommand->name);
        status = EXIT_USAGE;
    } else {
        settings.store.directory = settings.data;
        settings.store.backups_kept = (int)settings.backups_kept;
        char *password = NULL;
        bool ready = !settings.store.database || secret_read("LATCH_DATABASE_PASSWORD", &password);
        settings.store.password = password;
        if (!ready || !subcommand->run(&settings)) status = EXIT_FAILURE;
        free(password);
    }
    VEC_FREE(parser.flags);
    cJSON_Delete(settings.import_options);
    return status;
}

static int dispatch(char **words) {
    if (text_equal(*words, "--version") || text_equal(*words, "version")) {
        puts("latch " LATCH_VERSION);
        return EXIT_SUCCESS;
    }
    bool help = is_help(*words) || text_equal(*words, "help");
    words += help;
    if (!*words) {
        print_overview(help ? stdout : stderr);
        return help ? EXIT_SUCCESS : EXIT_USAGE;
    }
    const struct subcommand *subcommand = find_subcommand(*words);
    return subcommand ? run(subcommand, words + 1, help) : EXIT_USAGE;
}

int main(int count, char **words) {
    umask(S_IRWXG | S_IRWXO); /* All that Latch writes holds secrets. */
    signal(SIGXFSZ, SIG_IGN); /* A file size limit is then a full disk like any other. */
    if (count < 1 || sodium_init() < 0) return EXIT_FAILURE;
    uint64_t seed;
    randombytes_buf(&seed, sizeof seed);
    map_seed(seed);
    mem_configure();
    json_configure_library();

    int status = dispatch(words + 1);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    cli_error("Cannot write the output: %s.", strerror(errno));
    return EXIT_FAILURE;
}
