/* Whole sessions, with an allocator that fails and a server that talks nonsense. game.c checks that
 * the library keeps its word, and the sanitizers that it keeps to its memory. */
#include "game.h"
#include "unit/check.h"

#include <stdio.h>
#include <string.h>

enum { MUTANTS = 1500 };

static const char *const paths[] = {"tests/clients/c/scripts/player.txt",
                                    "tests/clients/c/scripts/host.txt"};
static struct game game;

static void run(const char *script, long failing_allocation, bool keeps_failing) {
    game = (struct game){.failing_allocation = failing_allocation, .keeps_failing = keeps_failing};
    game_run(&game, script, strlen(script));
}

/* Or the tests below would stop at some early line. */
TEST(the_scripts_play_to_their_ends) {
    static const char *const logs[] = {
        "connecting;online;started;finished cancelled;refused occupied;started;moving;acting;"
        "reconnecting disconnected;online;finished completed;started;finished completed;"
        "refused not_enough;refused too_fast;closed kicked;refused kicked;",
        "connecting;online;started;reconnecting moved;refused disconnected;online;"
        "finished cancelled;removed bob;removed ada;closed;",
    };
    for (size_t i = 0; i < 2; i++) {
        char *script = read_whole_file(paths[i]);
        run(script, 0, false);
        assert_string_equal(game.log, logs[i]);
        free(script);
    }
}

TEST(any_allocation_may_fail_and_the_game_is_told) {
    for (size_t i = 0; i < 2; i++) {
        char *script = read_whole_file(paths[i]);
        run(script, 0, false);
        long allocations = game.allocations, told = 0;
        for (long failing = 1; failing <= allocations; failing++) {
            run(script, failing, true);
            run(script, failing, false);
            told += strstr(game.log, "closed out_of_memory;") != NULL;
        }
        /* The others fail in latch_create(), or once the connection has closed. */
        assert_in_range(told, allocations - 30, allocations);
        free(script);
    }
}

static size_t below(size_t limit) {
    static uint64_t random = 1;
    random = random * 6364136223846793005u + 1442695040888963407u;
    return (size_t)(random >> 33) % limit;
}

static size_t line_start(const char *script, size_t at) {
    while (at > 0 && script[at - 1] != '\n') at--;
    return at;
}

/* Changes a byte, cuts a stretch, or repeats a line elsewhere. The script has room to grow. */
static void mutate(char *script) {
    size_t size = strlen(script), at = below(size), kind = below(6);
    if (kind == 0) {
        script[at] = (char)(1 + below(255));
    } else if (kind == 1) {
        script[at] = script[below(size)];
    } else if (kind == 2) {
        at = line_start(script, at);
        size_t length = strcspn(script + at, "\n");
        memmove(script + at, script + at + length, size - at - length + 1);
    } else {
        const char *source = script + line_start(script, below(size));
        char *line = strndup(source, strcspn(source, "\n") + 1);
        if (*line == '!' && below(2)) *line = '?';
        at = line_start(script, at);
        memmove(script + at + strlen(line), script + at, size - at + 1);
        for (size_t i = 0; line[i]; i++) script[at + i] = line[i];
        free(line);
    }
}

TEST(mutated_scripts_do_no_harm) {
    static char mutant[GAME_TEXT_SIZE];
    long unreadable = 0;
    for (size_t i = 0; i < 2; i++) {
        char *script = read_whole_file(paths[i]);
        for (int round = 0; round < MUTANTS; round++) {
            snprintf(mutant, sizeof mutant, "%s", script);
            for (size_t count = 1 + below(8); count > 0; count--) mutate(mutant);
            run(mutant, 0, false);
            unreadable += strstr(game.log, "connecting;closed disconnected") != NULL;
        }
        free(script);
    }
    assert_in_range(unreadable, 1, MUTANTS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scripts_play_to_their_ends),
        cmocka_unit_test(any_allocation_may_fail_and_the_game_is_told),
        cmocka_unit_test(mutated_scripts_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
