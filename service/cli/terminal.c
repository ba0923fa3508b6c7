/* Talking to whoever ran the command. All of it goes to standard error. */
#include "base/log.h"
#include "cli/cli.h"

#include <signal.h>
#include <termios.h>
#include <unistd.h>
#include <uv.h>

static bool errors_are_logged;

void cli_errors_to_log(void) {
    errors_are_logged = true;
}

bool cli_error(const char *format, ...) {
    char message[1024];
    TEXT_FORMAT_ARGUMENTS(message, format);
    if (errors_are_logged)
        log_line(LOG_ERROR, "cannot_start", "%s", message);
    else
        fprintf(stderr, "latch: %s\n", message);
    return false;
}

enum { SECOND_NS = 1000000000, PIPED_PROGRESS_EVERY_S = 10 };

struct progress {
    progress_describer *describe;
    void *context;
    bool ended;
    uv_mutex_t mutex;
    uv_cond_t ending;
    uv_thread_t thread;
};

static void show_progress(void *context) {
    struct progress *progress = context;
    bool terminal = isatty(STDERR_FILENO);
    int seconds = 0;
    uv_mutex_lock(&progress->mutex);
    while (!progress->ended) {
        if (uv_cond_timedwait(&progress->ending, &progress->mutex, SECOND_NS) == 0) continue;
        seconds++;
        char doing[128];
        progress->describe(progress->context, doing, sizeof doing);
        if (terminal)
            fprintf(stderr, "\r%s... %d s\033[K", doing, seconds);
        else if (seconds % PIPED_PROGRESS_EVERY_S == 1)
            fprintf(stderr, "%s... %d s\n", doing, seconds);
    }
    uv_mutex_unlock(&progress->mutex);
    if (terminal && seconds) fputc('\n', stderr);
}

static void describe_plainly(void *doing, char *text, size_t size) {
    text_copy(text, size, doing);
}

struct progress *progress_begin(const char *doing) {
    return progress_begin_described(describe_plainly, (void *)doing);
}

struct progress *progress_begin_described(progress_describer *describe, void *context) {
    struct progress *progress = mem_alloc(sizeof *progress);
    progress->describe = describe;
    progress->context = context;
    if (uv_mutex_init(&progress->mutex) || uv_cond_init(&progress->ending) ||
        uv_thread_create(&progress->thread, show_progress, progress))
        abort();
    return progress;
}

void progress_end(struct progress *progress) {
    uv_mutex_lock(&progress->mutex);
    progress->ended = true;
    uv_cond_signal(&progress->ending);
    uv_mutex_unlock(&progress->mutex);
    uv_thread_join(&progress->thread);
    uv_cond_destroy(&progress->ending);
    uv_mutex_destroy(&progress->mutex);
    free(progress);
}

static void interrupt_reading(int number) {
    (void)number;
}

bool terminal_read_hidden(const char *prompt, struct buffer *line) {
    struct termios before;
    struct sigaction interrupting = {.sa_handler = interrupt_reading}, usual;
    bool terminal = tcgetattr(STDIN_FILENO, &before) == 0;
    if (terminal) {
        /* Ctrl-C only ends the read, so that the terminal gets its echo back. */
        sigaction(SIGINT, &interrupting, &usual);
        struct termios hidden = before;
        hidden.c_lflag = (hidden.c_lflag & ~(tcflag_t)ECHO) | ECHONL;
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &hidden);
        fputs(prompt, stderr);
    }
    int byte;
    while ((byte = getchar()) != EOF && byte != '\n') buffer_add_byte(line, (char)byte);
    if (line->size && line->bytes[line->size - 1] == '\r') line->size--;
    if (terminal) {
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &before);
        sigaction(SIGINT, &usual, NULL);
    }
    return byte == '\n' || (line->size && !ferror(stdin));
}
