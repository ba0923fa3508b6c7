/* Times are taken from when a message was due, so a generator that falls behind hides nothing. */
#include "base/hash.h"
#include "base/text.h"
#include "load.h"

#include <time.h>

enum {
    PLAYERS_MAX = 200000,
    JOINS_AT_ONCE = 128,
    WARM_UP_MS = 400,
    DROP_FLIGHT_MS = 600,
    DELIVERY_MS = MOVE_EVERY_MS + 50, /* A move may wait for one tick, and then be 50 ms late. */
    PATIENCE_MS = 60000,
    ROAM_MOVES = 80, /* Each way. Half as far must be within the budget for one move. */
};

/* So that no two moves in a row share an x or a z. */
static const double LAP_OFFSET = 0.25;
static const double STRIDE_M = 2 * M_PI * LAP_RADIUS_M / LAP_MOVES;
static const double POSE_ERROR_M = 0.008; /* Its x and z may each be rounded to a centimetre. */

struct score score;
int player_count;
int64_t errands_done;

static struct player players[PLAYERS_MAX];
static struct player *seats[PLAYERS_MAX]; /* By room, and then by plot. */
static VEC(struct link *) beats[MOVE_EVERY_MS];
static struct vec3 outward[LAP_MOVES];
static int awaited;
static bool counting, trading, roaming, rushing;

struct player *player_numbered(long number) {
    if (number >= player_count) fail("There is no player %ld.", number);
    return &players[number];
}

/* Each starts at a point of their own, so that they do not cross cells in step. */
static int roam_move(const struct player *player) {
    int start = (int)(hash_integer(3, player->number) % (2 * ROAM_MOVES));
    return (start + player->moves) % (2 * ROAM_MOVES) - ROAM_MOVES;
}

struct vec3 player_pos(const struct player *player) {
    if (roaming) {
        double east_m = (abs(roam_move(player)) - ROAM_MOVES / 2.0) * STRIDE_M;
        return vec3_add(player->middle, (struct vec3){east_m, 0, 0});
    }
    return vec3_add(player->middle, vec3_scale(outward[player->moves % LAP_MOVES], LAP_RADIUS_M));
}

struct vec3 player_look(const struct player *player) {
    if (roaming) return (struct vec3){roam_move(player) < 0 ? -1 : 1, 0, 0};
    struct vec3 radius = outward[player->moves % LAP_MOVES];
    return (struct vec3){radius.z, 0, -radius.x};
}

static void await(struct player *player, int more) {
    player->link->awaited += more;
    awaited += more;
}

static void await_at_most(int count) {
    for (double give_up_ms = now_ms() + PATIENCE_MS; awaited > count; links_listen(10))
        if (now_ms() > give_up_ms) fail("%d requests were never answered.", awaited);
}

static void start_errand(struct player *player, bool hold, double due_ms) {
    if (player->errand || player->holding) return;
    player->errand = hold ? ERRAND_HOLD : *player->dropped ? ERRAND_PICK_UP : ERRAND_DROP;
    player->errands++;
    player->errand_ms = hold ? now_ms() : due_ms;
    player->errand_counts = counting;
    await(player, 1);
    settings.dialect->run_errand(player);
}

void heard_reply(struct player *player, bool ok) {
    enum errand errand = player->errand;
    double heard_ms = now_ms();
    player->errand = ERRAND_NONE;
    player->holding = ok && errand == ERRAND_HOLD;
    await(player, player->holding - 1);
    if (errand == ERRAND_JOIN && !rushing) {
        if (!ok) fail("A join was refused.");
        return;
    }

    if (ok && errand == ERRAND_PICK_UP) *player->dropped = '\0';
    if (player->errand_counts) VEC_PUSH(score.reply_ms, heard_ms - player->errand_ms);
    errands_done += ok && errand != ERRAND_HOLD;
    score.succeeded += ok && counting;
    score.refused += !ok;
    if (trading) start_errand(player, false, heard_ms);
}

void heard_cut(struct link *link) {
    if (!rushing) fail("The server closed a socket.");
    score.cut++;
    await(link->players, -link->awaited);
}

void heard_commit(struct player *player) {
    if (player->errand_counts) VEC_PUSH(score.lateness_ms, now_ms() - player->errand_ms - HOLD_MS);
    player->holding = false;
    await(player, -1);
}

static struct player **seat_at(const struct player *roommate, double x, double z) {
    int plot = (int)(z / PLOT_M) % PLOTS_ACROSS * PLOTS_ACROSS + (int)(x / PLOT_M) % PLOTS_ACROSS;
    return &seats[roommate->number / ROOM_PLAYERS * ROOM_PLAYERS + plot];
}

void heard_seat(struct player *player, struct vec3 middle) {
    player->middle = middle;
    *seat_at(player, middle.x, middle.z) = player;
}

/* A tick tells only where a player is now, so hearing of a move settles those before it too. */
void heard_moves(struct player *player, int count) {
    double heard_ms = now_ms();
    player->moves_heard = MAX(player->moves_heard, player->moves - LAP_MOVES);
    while (player->moves_heard < count) {
        double due_ms = player->move_ms[player->moves_heard++ % LAP_MOVES];
        bool delivered = due_ms > 0 && heard_ms - due_ms <= DELIVERY_MS;
        score.delivered += delivered;
        score.delivered_exactly += delivered && player->moves_heard == count;
    }
}

/* Which move of a lap ends at that point, or -1. */
static int lap_step_at(double x, double z) {
    if (!(x > 0 && z > 0 && x < 1e6 && z < 1e6)) return -1;
    struct vec3 offset = {fmod(x, PLOT_M) - PLOT_M / 2.0, 0, fmod(z, PLOT_M) - PLOT_M / 2.0};
    int step = ((int)lround(yaw_of(offset) / 360 * LAP_MOVES - LAP_OFFSET) + LAP_MOVES) % LAP_MOVES;
    return vec3_distance(offset, vec3_scale(outward[step], LAP_RADIUS_M)) <= POSE_ERROR_M ? step
                                                                                          : -1;
}

bool heard_pose(struct link *link, double x, double z) {
    int step = lap_step_at(x, z);
    if (step < 0 && !roaming) return false;

    score.poses++;
    score.farthest_pose_m = fmax(score.farthest_pose_m,
                                 vec3_distance(player_pos(link->players), (struct vec3){x, 0, z}));
    if (roaming || settings.room_players != ROOM_PLAYERS) return true;
    struct player *mover = *seat_at(link->players, x, z);
    if (mover) heard_moves(mover, mover->moves - (mover->moves - 1 - step + LAP_MOVES) % LAP_MOVES);
    return true;
}

static struct link *add_link(void) {
    struct link *link = mem_alloc(sizeof *link);
    link->players = &players[player_count];
    link->player_count = settings.dialect->players_per_link;
    link->watches = player_count % ROOM_PLAYERS == 0;
    int beat = hash_integer(2, player_count) % MOVE_EVERY_MS;
    VEC_PUSH(beats[beat], link);
    if (player_count + link->player_count > PLAYERS_MAX) fail("That is too many players.");

    for (int i = 0; i < link->player_count; i++, player_count++) {
        struct player *player = &players[player_count];
        *player = (struct player){link, player_count, .errand = ERRAND_JOIN};
        text_format(player->id, sizeof player->id, "%016llx",
                    (unsigned long long)hash_integer(hash_text(1, settings.layout), player_count));
        await(player, 1);
    }
    if (settings.dialect->connect) settings.dialect->connect(link);
    return link;
}

static void listen_for(double ms) {
    for (double end_ms = now_ms() + ms; now_ms() < end_ms;) links_listen(10);
}

static void run_an_errand_each(int first) {
    for (int i = first; i < player_count; i++) {
        start_errand(&players[i], false, now_ms());
        await_at_most(JOINS_AT_ONCE);
    }
    await_at_most(0);
}

void play_join(int total) {
    int first = player_count;
    if (first >= total) return;
    for (int step = 0; step < LAP_MOVES; step++) {
        double radians = (step + LAP_OFFSET) / LAP_MOVES * 2 * M_PI;
        outward[step] = (struct vec3){sin(radians), 0, cos(radians)};
    }
    while (player_count < total) {
        settings.dialect->join(add_link());
        links_listen(0);
        await_at_most(JOINS_AT_ONCE);
    }
    await_at_most(0);

    /* What a server does only for a player's first request belongs to the join. */
    run_an_errand_each(first);
    listen_for(DROP_FLIGHT_MS);
    run_an_errand_each(first);
}

static void step(struct link *link, enum pastime pastime, double due_ms) {
    if (pastime == PASTIME_PROBE) {
        start_errand(link->players, false, due_ms);
        return;
    }
    bool has_errands = pastime == PASTIME_WALK || pastime == PASTIME_HOLD;
    settings.dialect->move(link);
    for (struct player *player = link->players; player < link->players + link->player_count;
         player++) {
        player->move_ms[player->moves++ % LAP_MOVES] = counting ? due_ms : 0;
        score.moves += counting;
        if (has_errands && (player->moves + player->number) % LAP_MOVES == 0)
            start_errand(player, pastime == PASTIME_HOLD && player->number % 2, due_ms);
    }
}

static void play_until(enum pastime pastime, int64_t *beat_ms, int64_t end_ms) {
    for (; *beat_ms < end_ms; ++*beat_ms) {
        if (counting && *beat_ms % MOVE_EVERY_MS == 0 && command_waits()) return;
        while (links_listen(now_ms() < *beat_ms) && now_ms() < *beat_ms + 1) continue;
        while (now_ms() < *beat_ms) links_listen(1);
        if (counting) score.behind_ms = fmax(score.behind_ms, now_ms() - *beat_ms);
        if (pastime == PASTIME_TRADE || pastime == PASTIME_STAND) continue;
        EACH(struct link *, link, beats[*beat_ms % MOVE_EVERY_MS]) step(*link, pastime, *beat_ms);
    }
}

static void read_meters(double sign) {
    score.elapsed_ms += sign * now_ms();
    score.server_cpu_ms += sign * server_cpu_ms();
    score.own_cpu_ms += sign * 1e3 * clock() / CLOCKS_PER_SEC;
}

static void clear_score(void) {
    VEC_FREE(score.reply_ms);
    VEC_FREE(score.lateness_ms);
    score = (struct score){0};
}

void play_rush(int total) {
    int first = player_count;
    while (player_count < total) add_link();
    listen_for(WARM_UP_MS);

    clear_score();
    rushing = true;
    read_meters(-1);
    double start_ms = now_ms();
    for (struct player *player = &players[first]; player < &players[total]; player++) {
        player->errand_ms = start_ms;
        player->errand_counts = true;
        settings.dialect->join(player->link);
    }
    await_at_most(0);
    read_meters(1);
    listen_for(WARM_UP_MS); /* One who has had their reply may still be cut. */
    rushing = false;
}

void play(enum pastime pastime, double window_ms) {
    clear_score();
    roaming = pastime == PASTIME_ROAM;
    trading = pastime == PASTIME_TRADE;
    for (int i = 0; i < player_count; i++) {
        memset(players[i].move_ms, 0, sizeof players[i].move_ms);
        if (trading) start_errand(&players[i], false, now_ms());
    }

    int64_t beat_ms = now_ms();
    play_until(pastime, &beat_ms, beat_ms + WARM_UP_MS);
    counting = true;
    score.bytes = 0;
    read_meters(-1);
    play_until(pastime, &beat_ms, beat_ms + window_ms);
    read_meters(1);
    int64_t bytes = score.bytes;
    counting = trading = false;

    /* The last moves are delivered under the same load as the rest. */
    play_until(pastime, &beat_ms, beat_ms + DELIVERY_MS);
    await_at_most(0);
    score.bytes = bytes;
}
