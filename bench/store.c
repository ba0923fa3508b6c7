/* Fills a new data folder with PLAYERS players of ten instances each, and times what should not
 * depend on that number: a server's start, and the store's writes, loads and pruning.
 * Without LATCH, it only fills. With --index-cost, it tells what players' histories cost a write.
 */
#include "base/buffer.h"
#include "base/hash.h"
#include "base/text.h"
#include "store/sqlite/internal.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    STACKS_EACH = 10,
    ACTIVE_PLAYERS = 1024,
    ROOM_PLAYERS = 16,
    ROOM_OBJECTS = 200,
    BATCH_OPERATIONS = 256,
    OPERATIONS = 200 * ACTIVE_PLAYERS,
    LOADS = 2000,
    PRICE = 12,
};

static struct store *store;
static struct records batch;
static struct id_generator ids;
static int64_t now_ms;

#define ADD(KIND, member, ...)                                                                     \
    records_add(&batch, &(struct record){.kind = RECORD_##KIND, .member = {__VA_ARGS__}})

static void require(bool done, const char *otherwise) {
    if (done) return;
    fprintf(stderr, "%s\n", otherwise);
    exit(EXIT_FAILURE);
}

static double read_clock_ms(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

/* A twin gets every commit too, and keeps no index by player. The two take turns, so that whatever
 * else the machine is doing slows both alike. */
static struct store *twin;
static double store_cpu_ms, twin_cpu_ms;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's --wrap names
// them.
__typeof__(batched_index_update) __real_batched_index_update, __wrap_batched_index_update;
void __wrap_batched_index_update(struct batched_index *index, struct database *database,
                                 int64_t first_seq, int64_t last_seq) {
    if (!twin || index != &sqlite_of(twin)->by_player)
        __real_batched_index_update(index, database, first_seq, last_seq);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void commit_to(struct store *which) {
    double start_ms = read_clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    require(store_commit(which, &batch), store_error(which));
    *(which == twin ? &twin_cpu_ms : &store_cpu_ms) +=
        read_clock_ms(CLOCK_PROCESS_CPUTIME_ID) - start_ms;
}

static void commit(void) {
    static uint64_t commits;
    bool twin_first = hash_integer(3, commits++) % 2;
    if (twin && twin_first) commit_to(twin);
    commit_to(store);
    if (twin && !twin_first) commit_to(twin);
    records_clear(&batch);
}

struct watch {
    double wall_ms, cpu_ms;
};

static struct watch watch_start(void) {
    return (struct watch){read_clock_ms(CLOCK_MONOTONIC), read_clock_ms(CLOCK_PROCESS_CPUTIME_ID)};
}

static void report(const char *what, struct watch start, double count) {
    struct watch end = watch_start();
    printf("  %-34s %7.1f us, %7.1f us of CPU\n", what, (end.wall_ms - start.wall_ms) * 1e3 / count,
           (end.cpu_ms - start.cpu_ms) * 1e3 / count);
}

/* Scattered, as a studio's own ids are. */
static void name_player(char id[GENERATED_ID_SIZE], uint64_t number) {
    text_format(id, GENERATED_ID_SIZE, "%016llx", (unsigned long long)hash_integer(1, number));
}

static void create(char id[GENERATED_ID_SIZE], const char *item, struct location at) {
    id_generate(&ids, id);
    ADD(INSTANCE, instance, id, item, 1, {CHARGES_UNLIMITED}, at);
    ADD(LEDGER, ledger, LEDGER_CREATE, id, NULL, item, 1, .to = at, .cause = "admin",
        .at_ms = now_ms, .traits = {CHARGES_UNLIMITED});
}

static void fill(int players) {
    for (int i = 0; i < players; i++) {
        char player[GENERATED_ID_SIZE], id[GENERATED_ID_SIZE], item[16];
        name_player(player, i);
        ADD(PLAYER, player, .id = player, .name = player, .selected = NO_SLOT, .seen_ms = now_ms);
        for (int slot = 0; slot < STACKS_EACH; slot++) {
            text_format(item, sizeof item, "item_%d", 10 + (i + slot) % 50);
            create(id, item, (struct location){PLACE_STASH, slot, .player = player});
        }
        if (i % 5000 == 0) commit();
    }
    commit();
}

static long resident_kib(pid_t process) {
    char path[64];
    struct buffer status = {0};
    text_format(path, sizeof path, "/proc/%d/status", process);
    require(buffer_add_file(&status, path), "The server is gone.");
    const char *line = strstr(buffer_text(&status), "VmRSS:");
    long kib = line ? atol(line + strlen("VmRSS:")) : 0;
    buffer_free(&status);
    return kib;
}

static void time_start(const char *label, const char *binary, const char *directory) {
    int output[2];
    require(pipe(output) == 0, "No pipe.");
    double start_ms = read_clock_ms(CLOCK_MONOTONIC);
    pid_t server = fork();
    require(server >= 0, "No process.");
    if (server == 0) {
        dup2(output[1], STDOUT_FILENO);
        execl(binary, binary, "serve", "--data", directory, "--game", "127.0.0.1:0", "--admin",
              "127.0.0.1:0", "--log-level", "warn", NULL);
        _exit(EXIT_FAILURE);
    }
    close(output[1]);
    char first;
    require(read(output[0], &first, 1) == 1, "The server did not start.");
    double ready_ms = read_clock_ms(CLOCK_MONOTONIC) - start_ms;
    sleep(1); /* For its first upkeep. */
    printf("  %-34s %7.1f ms, %7ld KiB resident\n", label, ready_ms, resident_kib(server));
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
    close(output[0]);
}

/* One player, and the one instance that they keep picking up and dropping. */
static struct actor {
    char player[GENERATED_ID_SIZE], room[16], instance[GENERATED_ID_SIZE],
        object[GENERATED_ID_SIZE];
    int operations, purchases;
} actors[ACTIVE_PLAYERS];

static struct location ground(const struct actor *actor) {
    return (struct location){PLACE_GROUND, NO_SLOT, .room = actor->room, .object = actor->object};
}

static struct location hand(const struct actor *actor) {
    return (struct location){PLACE_CARRIED, 0, .player = actor->player, .section = "backpack"};
}

static void open_rooms(void) {
    for (int i = 0; i < ACTIVE_PLAYERS; i++) {
        struct actor *actor = &actors[i];
        text_format(actor->room, sizeof actor->room, "room_%d", i / ROOM_PLAYERS);
        if (i % ROOM_PLAYERS == 0)
            ADD(ROOM, room, .id = actor->room, .layout = "hall", .group = actor->room);
        for (int k = 0; k < ROOM_OBJECTS / ROOM_PLAYERS; k++) {
            text_format(actor->object, sizeof actor->object, "loot_%d_%d", i % ROOM_PLAYERS, k);
            ADD(OBJECT, object, actor->room, actor->object, .enabled = true);
            create(actor->instance, "wire", ground(actor));
        }
        name_player(actor->player, i);
        ADD(PLAYER, player, .id = actor->player, .room = actor->room, .seen_ms = now_ms);
        create(actor->instance, "wire", hand(actor));
    }
    commit();
}

static void operate(struct actor *actor) {
    bool dropping = actor->operations++ % 2 == 0;
    char use[GENERATED_ID_SIZE], key[48];
    id_generate(&ids, dropping ? actor->object : use);
    text_format(key, sizeof key, "%.8s-%d", actor->player, actor->operations);
    struct location from = dropping ? hand(actor) : ground(actor),
                    to = dropping ? ground(actor) : hand(actor);

    ADD(OBJECT, object, actor->room, actor->object, ORIGIN_DROPPED, .enabled = true,
        .pos = {1.25, 0, 3.5}, .created_ms = now_ms);
    batch.list.at[batch.list.count - 1].deleted = !dropping;
    ADD(INSTANCE, instance, actor->instance, "wire", 1, {CHARGES_UNLIMITED}, to);
    ADD(LEDGER, ledger, LEDGER_MOVE, actor->instance, NULL, "wire", 1, from, to, actor->player,
        actor->room, dropping ? "drop" : "interact", .at_ms = now_ms);
    if (!dropping) ADD(USE, use, use, actor->room, actor->player, actor->object, "pick_up", now_ms);
    ADD(RECEIPT, receipt, actor->player, key, hash_text(0, key), actor->object, now_ms);
}

/* Money goes, and one of many items comes, so each of a round's entries changes the economy. */
static void buy(struct actor *actor, int choice) {
    char id[GENERATED_ID_SIZE], use[GENERATED_ID_SIZE], key[48], item[16];
    int slot = STACKS_EACH + actor->purchases++, balance = -actor->purchases * PRICE;
    text_format(item, sizeof item, "item_%d", 10 + choice % 50);
    text_format(key, sizeof key, "%.8s-%d", actor->player, ++actor->operations);
    id_generate(&ids, use);
    create(id, item, (struct location){PLACE_STASH, slot, .player = actor->player});
    ADD(FACT, fact, actor->player, .kind = FACT_BALANCE, .name = "credits", .value = balance);
    ADD(MONEY, money, actor->player, "credits", -PRICE, balance, actor->player, actor->room,
        "interact", "vendor", "buy", .at_ms = now_ms);
    ADD(USE, use, use, actor->room, actor->player, "vendor", "buy", now_ms);
    ADD(RECEIPT, receipt, actor->player, key, hash_text(0, key), use, now_ms);
}

static void time_purchases(const char *label, int count, int to_a_sync) {
    struct watch watch = watch_start();
    for (int i = 1; i <= count; i++) {
        buy(&actors[i * 389 % ACTIVE_PLAYERS], i);
        if (i % to_a_sync == 0) commit();
    }
    report(label, watch, count);
}

static void time_store(int players) {
    open_rooms();
    struct watch watch = watch_start();
    double dearest_ms = 0;
    for (int i = 1; i <= OPERATIONS; i++) {
        operate(&actors[i * 389 % ACTIVE_PLAYERS]); /* Each in turn, in no room's order. */
        if (i % BATCH_OPERATIONS) continue;
        double start_ms = read_clock_ms(CLOCK_PROCESS_CPUTIME_ID);
        commit();
        double spent_ms = read_clock_ms(CLOCK_PROCESS_CPUTIME_ID) - start_ms;
        dearest_ms = MAX(dearest_ms, spent_ms);
    }
    report("a pick-up or drop, 256 to a sync", watch, OPERATIONS);
    printf("  %-34s %7.1f ms of CPU\n", "the dearest of those commits", dearest_ms);
    time_purchases("a purchase, 256 to a sync", OPERATIONS / 10, BATCH_OPERATIONS);
    time_purchases("a purchase with a sync of its own", ACTIVE_PLAYERS, 1);

    watch = watch_start();
    for (int i = 0; i < LOADS; i++) {
        char player[GENERATED_ID_SIZE];
        name_player(player, hash_integer(2, i) % (players - ACTIVE_PLAYERS) + ACTIVE_PLAYERS);
        require(store_load_player(store, player, &batch) && batch.list.count > STACKS_EACH,
                "No player.");
        records_clear(&batch);
    }
    report("loading a player", watch, LOADS);

    watch = watch_start();
    for (int i = 0; i < 50; i++) {
        bool more;
        require(store_prune(store, &(struct retention){1, 1, 1}, now_ms + 2, &more) && more,
                "Nothing was pruned.");
    }
    report("one pass of pruning", watch, 50);
}

static void time_query(const char *label, const struct store_options *options, struct query query) {
    struct answer answer = {0};
    struct watch start = watch_start();
    store_query(options, &query, &answer);
    require(!answer.refusal.reason, answer.refusal.message);
    require(!answer.audit.difference_count, "The audit failed.");
    struct watch end = watch_start();
    printf("  %-34s %7.1f ms, %7.1f ms of CPU\n", label, end.wall_ms - start.wall_ms,
           end.cpu_ms - start.cpu_ms);
    answer_free(&answer);
}

static void open_store(const struct store_options *options) {
    char error[512];
    store = store_open(options, error, sizeof error);
    require(store, error);
}

static void report_index_cost(const char *what, int count) {
    printf("  %-34s %7.1f us of CPU, and %.1f without players' histories: %+.1f%%\n", what,
           store_cpu_ms * 1e3 / count, twin_cpu_ms * 1e3 / count,
           100 * (store_cpu_ms / twin_cpu_ms - 1));
    store_cpu_ms = twin_cpu_ms = 0;
}

static void time_index_cost(int players, const struct store_options *options) {
    char directory[1024];
    text_format(directory, sizeof directory, "%s/twin", options->directory);
    open_store(options);
    twin = store;
    open_store(&(struct store_options){.directory = directory});
    fill(players);
    open_rooms();
    store_cpu_ms = twin_cpu_ms = 0;
    for (int i = 1; i <= OPERATIONS; i++) {
        operate(&actors[i * 389 % ACTIVE_PLAYERS]);
        if (i % BATCH_OPERATIONS == 0) commit();
    }
    report_index_cost("a pick-up or drop, 256 to a sync", OPERATIONS);
    for (int i = 1; i <= OPERATIONS / 4; i++) {
        buy(&actors[i * 389 % ACTIVE_PLAYERS], i);
        if (i % BATCH_OPERATIONS == 0) commit();
    }
    report_index_cost("a purchase, 256 to a sync", OPERATIONS / 4);
    store_close(twin);
    store_close(store);
    records_free(&batch);
}

int main(int count, char **words) {
    require((count == 3 || count == 4) && atoi(words[1]) > ACTIVE_PLAYERS,
            "Usage: store PLAYERS NEW_FOLDER [LATCH | --index-cost]");
    int players = atoi(words[1]);
    struct store_options options = {.directory = words[2]};
    now_ms = (int64_t)read_clock_ms(CLOCK_REALTIME);
    ids = id_generator_start(now_ms, 1);
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%d players, %d instances\n", players, players * STACKS_EACH);
    if (text_equal(words[3], "--index-cost")) {
        time_index_cost(players, &options);
        return EXIT_SUCCESS;
    }

    open_store(&options);
    store_close(store);
    if (words[3]) time_start("start, while still empty", words[3], options.directory);
    open_store(&options);
    fill(players);
    store_close(store);
    if (!words[3]) return EXIT_SUCCESS;
    time_start("start", words[3], options.directory);

    open_store(&options);
    time_store(players);
    time_query("an instance's history", &options,
               (struct query){QUERY_HISTORY, .id = actors[0].instance});
    time_query("a page of events", &options, (struct query){.kind = QUERY_EVENTS});
    time_query("a page of an item's instances", &options,
               (struct query){QUERY_INSTANCES, .item = "wire"});
    time_query("item counts", &options, (struct query){.kind = QUERY_ITEM_COUNTS});
    int64_t today = now_ms / ECONOMY_DAY_MS;
    time_query("the economy", &options, (struct query){QUERY_ECONOMY, .days = {today - 29, today}});
    time_query("the audit", &options, (struct query){.kind = QUERY_AUDIT});
    time_query("a backup", &options, (struct query){QUERY_BACKUP, .now_ms = now_ms});
    store_close(store);
    records_free(&batch);
    return EXIT_SUCCESS;
}
