/* Secrets come from the environment or from files, never from flags, which `ps` shows to all. */
#include "base/log.h"
#include "cli/cli.h"
#include "store/folder.h"

#include <errno.h>
#include <sodium.h>
#include <unistd.h>

static bool read_without_line_end(struct buffer *file, const char *path) {
    if (!buffer_add_file(file, path)) return false;
    while (file->size && strchr("\r\n", file->bytes[file->size - 1])) file->size--;
    return true;
}

static bool read_file(const char *path, char **secret) {
    struct buffer file = {0};
    if (!read_without_line_end(&file, path))
        cli_error("Cannot read the secret in %s: %s.", path, strerror(errno));
    else if (!file.size || strlen(buffer_text(&file)) != file.size)
        cli_error("%s must hold the secret as text, and is empty or binary.", path);
    else
        *secret = mem_text(file.bytes);
    buffer_free(&file);
    return *secret;
}

/* Compose and systemd pass on an unset variable as an empty one. */
static const char *given(const char *variable) {
    const char *value = getenv(variable);
    return value && *value ? value : NULL;
}

bool secret_read(const char *variable, char **secret) {
    char file_variable[64];
    text_format(file_variable, sizeof file_variable, "%s_FILE", variable);
    const char *value = given(variable), *path = given(file_variable);
    *secret = NULL;
    if (value && path) return cli_error("Set %s or %s, not both.", variable, file_variable);
    if (path) return read_file(path, secret);
    *secret = mem_text(value);
    return true;
}

bool token_secret_read(const char *data, char **secret) {
    if (!secret_read("LATCH_TOKEN_SECRET", secret)) return false;
    struct file_path kept = file_path_join(data, TOKEN_SECRET_FILE);
    return *secret || (access(kept.text, F_OK) != 0 && errno == ENOENT) ||
           read_file(kept.text, secret);
}

void token_secret_print_source(const char *data) {
    struct file_path kept = file_path_join(data, TOKEN_SECRET_FILE);
    const char *source = given("LATCH_TOKEN_SECRET_FILE");
    if (given("LATCH_TOKEN_SECRET")) source = "LATCH_TOKEN_SECRET";
    fprintf(stderr, "latch: Signing with the secret in %s.\n", source ? source : kept.text);
}

/* Renamed and not removed: it is in no backup, and the variable may have been set by mistake. */
void token_secret_retire(const char *data, const struct token_secrets *in_use) {
    struct file_path kept = file_path_join(data, TOKEN_SECRET_FILE);
    struct file_path retired = file_path_join(data, TOKEN_SECRET_FILE ".old");
    struct buffer file = {0};
    bool stale = read_without_line_end(&file, kept.text) &&
                 !text_equal(buffer_text(&file), in_use->current) &&
                 !text_equal(buffer_text(&file), in_use->previous);
    buffer_free(&file);
    if (!stale) return;
    if (rename(kept.text, retired.text) == 0)
        log_line(LOG_WARN, "stale_token_secret",
                 "LATCH_TOKEN_SECRET replaces the secret in %s, which has been renamed %s",
                 kept.text, retired.text);
    else
        log_line(LOG_WARN, "stale_token_secret",
                 "Remove %s, which is out of use. Cannot rename it: %s", kept.text,
                 strerror(errno));
}

bool token_secret_make(const char *data, char **secret) {
    unsigned char bytes[32];
    char text[2 * sizeof bytes + 1];
    randombytes_buf(bytes, sizeof bytes);
    sodium_bin2hex(text, sizeof text, bytes, sizeof bytes);

    struct file_path kept = file_path_join(data, TOKEN_SECRET_FILE);
    struct file_path partial = file_path_join(data, TOKEN_SECRET_FILE ".partial");
    struct first_error error = {0};
    FILE *file = fopen(partial.text, "we");
    bool written = file && fprintf(file, "%s\n", text) > 0;
    if ((file && fclose(file) != 0) || !written) file_fail(&error, "write", partial.text);
    if (!file_publish(&error, partial.text, kept.text)) return cli_error("%s", error.message);
    *secret = mem_text(text);
    return true;
}
