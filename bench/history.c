/* Fills a new data folder with a ledger of ENTRIES pick-ups and drops, and times reading one
 * player's history from it, and erasing another. A thousand players are busy at a time, and are
 * slowly replaced. */
#include "base/text.h"
#include "store/store.h"

#include <stdio.h>
#include <time.h>

enum {
    BUSY_PLAYERS = 1024,
    ENTRIES_PER_NEWCOMER = 1000,
    RARE_ENTRIES = 100,
    BATCH = 8192,
    READS = 20
};

static struct store *store;
static struct records batch;

static void require(bool done, const char *otherwise) {
    if (done) return;
    fprintf(stderr, "%s\n", otherwise);
    exit(EXIT_FAILURE);
}

static double cpu_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static void commit(void) {
    require(store_commit(store, &batch), store_error(store));
    records_clear(&batch);
}

/* "regular" is always busy. "rare" has one page of entries, spread over the whole ledger. */
static void fill(int entries) {
    for (int i = 0; i < entries; i++) {
        char player[32] = "regular", instance[32];
        int busy = i % BUSY_PLAYERS;
        if (busy) text_format(player, sizeof player, "player-%d", i / ENTRIES_PER_NEWCOMER + busy);
        if (i % (entries / RARE_ENTRIES) == 1) text_copy(player, sizeof player, "rare");
        text_format(instance, sizeof instance, "stack-%d",
                    i / (64 * BUSY_PLAYERS) * BUSY_PLAYERS + busy);
        struct location hand = {PLACE_CARRIED, 0, player, "backpack"},
                        ground = {PLACE_GROUND, NO_SLOT, .room = "hall", .object = instance};
        bool drops = i / BUSY_PLAYERS % 2;
        records_add(
            &batch,
            &(struct record){RECORD_LEDGER, .ledger = {LEDGER_MOVE, instance, NULL, "wire", 1,
                                                       drops ? hand : ground, drops ? ground : hand,
                                                       player, "hall", "interact", .at_ms = i}});
        if (batch.list.count == BATCH) commit();
    }
    /* A reader scans what is not yet indexed, so both sizes are left with as much of that. */
    for (int i = entries; i % 16384 != 4096; i++) {
        records_add(&batch, &(struct record){RECORD_LEDGER, .ledger = {LEDGER_DESTROY,
                                                                       "dust",
                                                                       NULL,
                                                                       "dust",
                                                                       1,
                                                                       {PLACE_STASH, 0, "sweeper"},
                                                                       .cause = "admin",
                                                                       .at_ms = entries}});
        if (batch.list.count == BATCH) commit();
    }
    commit();
}

static void time_read(const char *label, const struct store_options *options, struct query query) {
    query.kind = QUERY_PLAYER_HISTORY;
    size_t rows = 0;
    double start_ms = cpu_ms();
    for (int i = 0; i < READS; i++) {
        struct answer answer = {0};
        store_query(options, &query, &answer);
        require(!answer.refusal.reason, answer.refusal.message);
        rows = answer.rows.count;
        answer_free(&answer);
    }
    printf("  %-44s %7.1f ms of CPU, for %zu entries\n", label, (cpu_ms() - start_ms) / READS,
           rows);
}

static void time_erasure(void) {
    records_add(&batch,
                &(struct record){RECORD_ERASURE, .erasure = erasure_begin("erased-1", "regular",
                                                                          NULL, "Reg Ular")});
    double start_ms = cpu_ms(), dearest_ms = 0, last_ms = 0;
    commit();
    for (enum erase_progress progress = ERASE_GOING_ON; progress == ERASE_GOING_ON;) {
        dearest_ms = MAX(dearest_ms, last_ms);
        double slice_start_ms = cpu_ms();
        require(store_erase_some(store, &progress), store_error(store));
        last_ms = cpu_ms() - slice_start_ms;
    }
    printf("  %-44s %7.0f ms of CPU; the dearest slice %.1f, and any compacting %.0f\n",
           "erasing the busy player from the history", cpu_ms() - start_ms, dearest_ms, last_ms);
}

int main(int count, char **words) {
    require(count == 3 && atoi(words[1]) >= 100000, "Usage: history ENTRIES NEW_FOLDER");
    int entries = atoi(words[1]);
    struct store_options options = {.directory = words[2]};
    char error[512];
    store = store_open(&options, error, sizeof error);
    require(store, error);
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%d ledger entries\n", entries);
    fill(entries);
    time_read("a busy player's newest page", &options, (struct query){.id = "regular"});
    time_read("their oldest page, found by time", &options,
              (struct query){.id = "regular", .until_ms = 100000});
    time_read("a page that is spread over the whole ledger", &options,
              (struct query){.id = "rare"});
    time_erasure();
    store_close(store);
    records_free(&batch);
    return EXIT_SUCCESS;
}
