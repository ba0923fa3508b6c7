/* `latch audit`, `backup`, `restore` and `admin`. */
#include "auth/access.h"
#include "cli/cli.h"
#include "protocol/info.h"
#include "store/folder.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

int64_t cli_now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* False, having said why, if it is refused. */
static bool ask(const struct settings *settings, enum query_kind kind, const char *doing,
                struct answer *answer) {
    struct progress *progress = progress_begin(doing);
    store_query(&settings->store, &(struct query){.kind = kind, .now_ms = cli_now_ms()}, answer);
    progress_end(progress);
    return !answer->refusal.reason || cli_error("%s", answer->refusal.message);
}

void cli_print_audit(const struct answer *report) {
    EACH(const struct answer_row, row, report->rows) {
        printf("%s: ", row->difference.kind);
        if (row->difference.instance) printf("instance %s: ", row->difference.instance);
        puts(row->difference.message);
    }
    printf("The audit %s. Instances: %lld. Ledger entries: %lld. Differences: %lld.\n",
           report->audit.difference_count ? "failed" : "is clean",
           (long long)report->audit.instances, (long long)report->audit.entries,
           (long long)report->audit.difference_count);
}

bool cli_audit(const struct settings *settings) {
    struct answer report = {0};
    if (!ask(settings, QUERY_AUDIT, "Auditing", &report)) return false;
    if (settings->json) {
        struct buffer text = {0};
        write_answer(&(struct writer){.out = &text}, NULL, QUERY_AUDIT, &report);
        puts(buffer_text(&text));
        buffer_free(&text);
    } else {
        cli_print_audit(&report);
    }
    bool clean = !report.audit.difference_count;
    answer_free(&report);
    return clean;
}

bool cli_may_write(const char *data) {
    struct stat status;
    bool found =
        stat(file_path_join(data, DATABASE_FILE).text, &status) == 0 || stat(data, &status) == 0;
    if (geteuid() != 0 || !found || status.st_uid == 0) return true;
    return cli_error("%s is not root's. Run this as its owner: sudo -u '#%u' latch ...", data,
                     (unsigned)status.st_uid);
}

static bool may_write(const struct settings *settings) {
    return settings->store.database || cli_may_write(settings->data);
}

static struct file_path in_backups(const struct settings *settings, const char *name) {
    return file_path_join(file_path_join(settings->data, BACKUPS_FOLDER).text, name);
}

static bool back_up_to(const struct settings *settings, const char *path) {
    char error[512];
    struct progress *progress = progress_begin("Backing up");
    bool copied = store_backup(&settings->store, path, error, sizeof error);
    progress_end(progress);
    if (!copied) return cli_error("%s", error);
    puts(path);
    return true;
}

bool cli_backup(const struct settings *settings) {
    if (settings->store.database) return cli_error(POSTGRES_HAS_BACKUPS);
    if (settings->operand) return back_up_to(settings, settings->operand);
    struct answer made = {0};
    if (!may_write(settings) || !ask(settings, QUERY_BACKUP, "Backing up", &made)) return false;
    puts(in_backups(settings, made.rows.at->backup.name).text);
    answer_free(&made);
    return true;
}

bool cli_restore(const struct settings *settings) {
    if (settings->store.database)
        return cli_error(POSTGRES_HAS_BACKUPS " After a restore, run `latch new-timeline`.");
    if (!may_write(settings)) return false;
    struct file_path listed = in_backups(settings, settings->operand);
    const char *path = settings->operand;
    if (access(path, F_OK) != 0 && access(listed.text, F_OK) == 0) path = listed.text;

    struct restore_result result;
    struct progress *progress = progress_begin("Restoring");
    bool restored = store_restore(&settings->store, path, cli_now_ms(), &result);
    progress_end(progress);
    if (restored) printf("Restored %s from %s.\n", settings->data, path);
    if (*result.replaced) printf("The database that was there is kept as %s.\n", result.replaced);
    if (restored)
        puts("The token secret is in no backup, and guests need it too: serve with the same "
             "LATCH_TOKEN_SECRET, or the same file token-secret, or they cannot come back.");
    return restored || cli_error("%s", result.error);
}

/* For free(); NULL, having said why, if there is none. */
static char *read_password(void) {
    char *password;
    if (!secret_read("LATCH_ADMIN_PASSWORD", &password) || password) return password;

    struct buffer first = {0}, second = {0};
    if (!terminal_read_hidden("Password: ", &first))
        cli_error("No password was given.");
    else if (isatty(STDIN_FILENO) && (!terminal_read_hidden("Again: ", &second) ||
                                      !text_equal(buffer_text(&first), buffer_text(&second))))
        cli_error("The passwords differ.");
    else
        password = mem_text(buffer_text(&first));
    buffer_free(&first);
    buffer_free(&second);
    return password;
}

static bool save_account(const struct settings *settings, struct store *store,
                         const char *password) {
    const char *name = settings->operand;
    struct records saved = {0}, changes = {0};
    struct refusal refusal = {0};
    struct account_record wanted = {
        .name = name,
        .role = settings->role == ROLE_NOT_GIVEN ? ROLE_COUNT : (enum role)settings->role,
        .created_ms = cli_now_ms()};
    bool done = store_load_access(store, &saved) &&
                account_reset(&saved, &wanted, password, &changes, &refusal) &&
                store_commit(store, &changes);
    records_free(&saved);
    records_free(&changes);
    if (!done) return cli_error("%s", refusal.reason ? refusal.message : store_error(store));
    printf("%s can now sign in, as %s, to the server on %s.\n", name, role_names[wanted.role],
           settings->store.database ? "that database" : settings->data);
    return true;
}

bool cli_admin(const struct settings *settings) {
    const char *name = settings->operand;
    struct refusal refusal;
    if (!account_name_check(name, &refusal)) return cli_error("%s", refusal.message);
    if (!may_write(settings)) return false;

    char error[512];
    struct store *store = store_open(&settings->store, error, sizeof error);
    if (!store) return cli_error("%s", error);

    char *password = read_password();
    bool saved = password && save_account(settings, store, password);
    free(password);
    store_close(store);
    return saved;
}
