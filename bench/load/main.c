/* load DIALECT PORTS SERVER_PID LAYOUT ROOM_PLAYERS
 *
 * Reads commands, and answers each with a line of JSON: "join N" or "rush N" until there are N
 * players, or a pastime and for how many milliseconds to measure it. Signs tokens with
 * LATCH_TOKEN_SECRET. The ports of a cluster's nodes have commas between them. */
#include "base/text.h"
#include "load.h"
#include "json/writer.h"

#include <poll.h>
#include <sodium.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

struct settings settings;
static clockid_t server_clock;

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

static double read_clock_ms(clockid_t clock) {
    struct timespec time;
    if (clock_gettime(clock, &time) != 0) fail("The server is gone.");
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

double now_ms(void) {
    return read_clock_ms(CLOCK_MONOTONIC);
}

double server_cpu_ms(void) {
    return read_clock_ms(server_clock);
}

bool command_waits(void) {
    return poll(&(struct pollfd){fileno(stdin), POLLIN}, 1, 0) > 0;
}

static int compare_samples(const void *left, const void *right) {
    const double *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

static void write_samples(struct writer *writer, const char *key, samples list) {
    if (!list.count) return;
    qsort(list.at, list.count, sizeof *list.at, compare_samples);
    write_object(writer, key);
    write_integer(writer, "count", list.count);
    write_rounded(writer, "min", list.at[0]);
    write_rounded(writer, "p50", list.at[list.count / 2]);
    write_rounded(writer, "p99", list.at[list.count * 99 / 100]);
    write_rounded(writer, "max", list.at[list.count - 1]);
    write_object_end(writer);
}

static void write_score(struct writer *writer) {
    double seconds = score.elapsed_ms / 1000;
    write_rounded(writer, "server_cpu", score.server_cpu_ms / score.elapsed_ms);
    write_rounded(writer, "generator_cpu", score.own_cpu_ms / score.elapsed_ms);
    write_rounded(writer, "generator_behind_ms", score.behind_ms);
    write_rounded(writer, "elapsed_ms", score.elapsed_ms);
    write_rounded(writer, "ops_per_s", score.succeeded / seconds);
    write_rounded(writer, "bytes_per_s", score.bytes / seconds);
    write_integer(writer, "refused", score.refused);
    write_integer(writer, "cut", score.cut);
    write_integer(writer, "ops_in_all", errands_done);
    write_samples(writer, "reply_ms", score.reply_ms);
    write_samples(writer, "lateness_ms", score.lateness_ms);
    if (!score.moves) return;
    write_number(writer, "delivered", (double)score.delivered / score.moves);
    write_rounded(writer, "delivered_exactly", (double)score.delivered_exactly / score.moves);
    write_rounded(writer, "poses_per_tick", (double)score.poses / MAX(score.pose_messages, 1));
    write_rounded(writer, "farthest_pose_m", score.farthest_pose_m);
}

static void obey(const char *command, int number) {
    static const char *const pastimes[] = {"walk",   "hold", "trade", "stand",
                                           "stroll", "roam", "probe"};
    struct buffer line = {0};
    struct writer writer = {&line};
    int pastime = text_index(pastimes, COUNT_OF(pastimes), command);
    write_object(&writer, NULL);
    if (text_equal(command, "join")) {
        play_join(number);
    } else if (text_equal(command, "rush")) {
        play_rush(number);
        write_score(&writer);
    } else if (pastime >= 0) {
        play(pastime, number);
        write_score(&writer);
    } else {
        fail("There is no command '%s'.", command);
    }
    write_integer(&writer, "players", player_count);
    write_object_end(&writer);
    puts(buffer_text(&line));
    fflush(stdout);
    buffer_free(&line);
}

int main(int count, char **words) {
    const struct dialect *dialects[] = {&json_dialect, &json_host_dialect, &compact_dialect,
                                        &compact_host_dialect, &colyseus_dialect};
    for (size_t i = 0; count == 6 && i < COUNT_OF(dialects); i++)
        if (text_equal(dialects[i]->name, words[1])) settings.dialect = dialects[i];
    settings.token_secret = getenv("LATCH_TOKEN_SECRET");
    if (!settings.dialect || !settings.token_secret || atoi(words[5]) < 1)
        fail("Usage: LATCH_TOKEN_SECRET=... load DIALECT PORTS SERVER_PID LAYOUT ROOM_PLAYERS");
    for (char *port; (port = strsep(&words[2], ","));) VEC_PUSH(settings.ports, atoi(port));
    settings.layout = words[4];
    settings.room_players = atoi(words[5]);
    if (clock_getcpuclockid(atoi(words[3]), &server_clock) != 0) fail("There is no such server.");
    if (sodium_init() < 0) fail("libsodium did not start.");

    struct rlimit descriptors;
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max;
    setrlimit(RLIMIT_NOFILE, &descriptors);

    char command[16];
    for (int number; scanf("%15s %d", command, &number) == 2;) obey(command, number);
    return EXIT_SUCCESS;
}
