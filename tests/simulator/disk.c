#include "simulator/disk.h"

#include "base/map.h"
#include "base/text.h"
#include "simulator/model/books.h"
#include "simulator/model/holdings.h"
#include "simulator/model/model.h"
#include "simulator/properties.h"
#include "simulator/run.h"
#include "unit/store/faulty_disk.h"
#include "json/reader.h"

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

/* The mark is an icon, since nothing prunes those, however long a commit waits. */
static const char MARK_ID[] = "batch";

static char directory[64];
static const struct store_options options = {.directory = directory, .file_system = FAULTY_DISK};
static struct faulty_disk *disk;
static struct store *store;
static struct map addresses;   /* Of each store that anything was ever saved in. */
static struct records checked; /* All that was on the disk when it was last looked at. */

struct store *disk_store(void) {
    return store;
}

const struct store_options *disk_options(void) {
    return &options;
}

static void open_store(void) {
    char error[512];
    store = store_open(&options, error, sizeof error);
    REQUIRE(store, KEEPS_RUNNING, "The store does not open: %s", error);
}

/* The faulty disk keeps its own account of syncs, so the files may as well be in memory. */
void disk_create(void) {
    text_format(directory, sizeof directory, "%s/latch-simulator-XXXXXX",
                access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp");
    REQUIRE(mkdtemp(directory), KEEPS_RUNNING, "%s could not be made.", directory);
    run_note_database(directory);
    disk = faulty_disk_reset();
    open_store();
}

static int remove_file(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void disk_destroy(void) {
    records_free(&checked);
    MAP_EACH(char, address, &addresses) free(address);
    map_free(&addresses);
    store_close(store);
    faulty_disk_reset();
    nftw(directory, remove_file, 4, FTW_DEPTH | FTW_PHYS);
}

void disk_fail_soon(void) {
    disk->die_at = disk->writes + disk->syncs + 1 + (int64_t)roll(chance(50) ? 2 : 24);
}

void disk_cut_power(void) {
    faulty_disk_cut_power();
    store_close(store);
    faulty_disk_restore_power(chance(50) ? roll(SIZE_MAX) : 0);
    open_store();
}

void disk_mark(struct app *app, uint64_t batch) {
    struct icon_record mark = {MARK_ID, "application/octet-stream", &batch, sizeof batch};
    app_save(app, &(struct record){.kind = RECORD_ICON, .icon = mark});
}

bool disk_is_mark(const struct record *record) {
    return record->kind == RECORD_ICON;
}

bool disk_has_mark(uint64_t batch) {
    struct answer answer = {0};
    store_query(&options, &(struct query){QUERY_ICON, .id = MARK_ID}, &answer);
    const struct icon_record *mark = answer.rows.count ? &answer.rows.at->record.icon : NULL;
    bool has = mark && mark->size == sizeof batch && !memcmp(mark->bytes, &batch, sizeof batch);
    answer_free(&answer);
    return has;
}

static struct answer ask(enum query_kind kind) {
    struct answer answer = {0};
    store_query(&options, &(struct query){kind, .limit = QUERY_LIMIT_MAX}, &answer);
    REQUIRE(!answer.refusal.reason, KEEPS_RUNNING, "A query failed: %s", answer.refusal.message);
    return answer;
}

void disk_note_store(const char *address) {
    if (!address || map_get(&addresses, address)) return;
    char *kept = mem_text(address);
    map_put(&addresses, kept, kept);
}

static void load_all(struct records *loaded) {
    MAP_EACH(const char, address, &addresses) store_load_shared_store(store, address, loaded);
    struct answer rooms = ask(QUERY_ROOMS), players = ask(QUERY_PLAYERS);
    EACH(const struct answer_row, row, rooms.rows)
        store_load_room(store, row->record.room.id, loaded);
    EACH(const struct answer_row, row, players.rows)
        if (!row->record.player.room) store_load_player(store, row->record.player.id, loaded);
    answer_free(&rooms);
    answer_free(&players);
}

void disk_check(void) {
    struct answer audit = ask(QUERY_AUDIT);
    REQUIRE(!audit.rows.count, ONE_PLACE, "The audit says: %s",
            audit.rows.count ? audit.rows.at->difference.message : "");
    answer_free(&audit);
    records_clear(&checked);
    load_all(&checked);
    holdings_clear();
    EACH(const struct record, record, checked.list) {
        model_check_loaded(record);
        if (record->kind == RECORD_INSTANCE) holdings_enter(&record->instance, true);
        if (record->kind == RECORD_PLAYER) model_check_player(record->player.id);
    }
    REQUIRE(checked.list.count == model_loadable_count(), SAID_IS_SAVED,
            "The disk has %zu things, of %llu that were saved.", checked.list.count,
            (unsigned long long)model_loadable_count());
}

static bool is_deadline(const struct record *record) {
    return record->kind == RECORD_TIMER ||
           (record->kind == RECORD_INSTANCE && record->instance.spoils_ms) ||
           (record->kind == RECORD_FACT &&
            (record->fact.kind == FACT_EFFECT || record->fact.kind == FACT_COOLDOWN));
}

/* Returns how many there are, but for the timers that await players, which a start may replace. */
static size_t overrule_deadlines(const struct records *records, bool exist) {
    size_t count = 0;
    EACH(const struct record, record, records->list) {
        if (!is_deadline(record)) continue;
        model_overrule(record, exist);
        if (exist) properties_hear_restarted(record);
        count += record->kind != RECORD_TIMER || record->timer.kind != TIMER_REJOIN;
    }
    return count;
}

void disk_accept_deadlines(void) {
    size_t before = overrule_deadlines(&checked, false);
    records_clear(&checked);
    load_all(&checked);
    size_t after = overrule_deadlines(&checked, true);
    REQUIRE(before == after, SAID_IS_SAVED, "Starting left %zu deadlines of %zu.", after, before);
    books_keep(books_seal());
}
