/* What the app counts, for the admin port to publish. */
#include "app/internal.h"

const double histogram_bounds_ms[HISTOGRAM_BUCKETS] = {1,   2,   5,   10,   20,   50,
                                                       100, 200, 500, 1000, 2000, 5000};

void histogram_add(struct histogram *histogram, int64_t ms) {
    size_t bucket = 0;
    while (bucket < HISTOGRAM_BUCKETS && (double)ms > histogram_bounds_ms[bucket]) bucket++;
    if (bucket < HISTOGRAM_BUCKETS) histogram->buckets[bucket]++;
    histogram->count++;
    histogram->sum_ms += (double)ms;
}

struct app_stats app_stats(const struct app *app) {
    struct app_stats stats = app->stats;
    stats.records_queued =
        app->filling->records.list.count + (app->saving ? app->saving->records.list.count : 0);
    MAP_EACH(const struct room_handle, room, &app->rooms)
        stats.rooms_loaded += world_room_status(room->in_world).exists;
    MAP_EACH(const struct player_handle, player, &app->players) {
        stats.players_loaded += world_player_status(player->in_world).exists;
        stats.players_online += player->own.client || player->host.client;
    }
    return stats;
}
