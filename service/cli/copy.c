/* `latch copy` and `latch new-timeline`. */
#include "store/copy.h"
#include "cli/cli.h"
#include "store/folder.h"

#include <unistd.h>

/* Anything that looks like a URL or libpq's key=value form is taken for one, and refused if it is
 * not PostgreSQL's. Or a typo would make a folder of that name, which may have a password in it. */
static struct store_options end_named(const char *operand, const char *password) {
    bool is_database = strstr(operand, ":/") || strchr(operand, '=') ||
                       text_starts_with(operand, "postgres:") ||
                       text_starts_with(operand, "postgresql:");
    if (is_database) return (struct store_options){.database = operand, .password = password};
    return (struct store_options){.directory = operand};
}

static void describe(void *context, char *text, size_t size) {
    struct copy_progress *progress = context;
    text_format(text, size, "%s (%lld rows so far)", progress->doing, (long long)progress->rows);
}

static void advise(const struct store_options *from, const struct store_options *to) {
    puts(
        "Serve only the copy from now on: the two would go their own ways under the same cursors.");
    if (!from->directory) {
        puts("Keep LATCH_TOKEN_SECRET as it is, or guests cannot come back.");
        return;
    }
    struct file_path secret = file_path_join(from->directory, TOKEN_SECRET_FILE);
    if (access(secret.text, F_OK) == 0)
        printf("Give %s the secret in %s as LATCH_TOKEN_SECRET, or guests cannot come back.\n",
               to->database ? "every node" : "the server", secret.text);
}

static bool copy_game(const struct store_options *from, const struct store_options *to) {
    if ((from->directory && !cli_may_write(from->directory)) ||
        (to->directory && !cli_may_write(to->directory)))
        return false;
    struct copy_progress counted = {"Opening"};
    struct copy_result result;
    struct progress *progress = progress_begin_described(describe, &counted);
    bool copied = store_copy(from, to, &counted, &result);
    progress_end(progress);
    bool clean = !result.audit.audit.difference_count;
    if (copied) {
        printf("Copied %lld rows.\n", (long long)counted.rows);
        cli_print_audit(&result.audit);
        if (!clean) puts("The source has those differences too, so the copy is kept.");
        advise(from, to);
    }
    answer_free(&result.audit);
    return copied ? clean : cli_error("%s Nothing was copied.", result.error);
}

bool cli_copy(const struct settings *settings) {
    if (!*settings->operand || !*settings->second_operand)
        return cli_error("FROM and TO are each a data folder or a postgres:// URL, and not empty.");
    char *password;
    if (!secret_read("LATCH_DATABASE_PASSWORD", &password)) return false;
    struct store_options from = end_named(settings->operand, password);
    struct store_options to = end_named(settings->second_operand, password);
    bool copied = text_equal(settings->operand, settings->second_operand)
                      ? cli_error("FROM and TO are the same.")
                      : copy_game(&from, &to);
    free(password);
    return copied;
}

bool cli_new_timeline(const struct settings *settings) {
    if (!settings->store.database)
        return cli_error("Give --database. For a data folder, `latch restore` does this itself.");
    char error[512];
    if (!store_draw_timeline(&settings->store, error, sizeof error)) return cli_error("%s", error);
    puts("Every earlier event cursor has expired, and webhooks will tell of the restore. Start the "
         "nodes.");
    return true;
}
