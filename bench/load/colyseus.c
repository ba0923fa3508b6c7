/* A seat is reserved over HTTP. On the socket, a message is a code, then for room data a type and a
 * value in MessagePack. */
#include "base/text.h"
#include "load.h"
#include "json/reader.h"

#include <arpa/inet.h>
#include <unistd.h>

enum { CODE_JOIN = 10, CODE_ERROR = 11, CODE_DATA = 13, CODE_PATCH = 15 };
enum { PACK_ARRAY = 0x90, PACK_TEXT = 0xA0, PACK_TRUE = 0xC3, PACK_FLOAT = 0xCA };
enum { FIELD_X = 0, FIELD_Z = 2, FIELD_MASK = 0x3F, FIELD_BYTES = 1 + sizeof(float) };

static struct buffer out;

static cJSON *reserve_seat(const struct player *player) {
    char body[128], text[2048];
    text_format(body, sizeof body, "{\"room\":\"room_%d\",\"seat\":%d}",
                player->number / ROOM_PLAYERS, player->number % ROOM_PLAYERS);
    text_format(text, sizeof text,
                "POST /matchmake/joinOrCreate/hall HTTP/1.0\r\nHost: localhost\r\n"
                "Content-Type: application/json\r\nContent-Length: %zu\r\n\r\n%s",
                strlen(body), body);
    int descriptor = connect_to_server();
    send_all(descriptor, text, strlen(text));
    ssize_t size = recv(descriptor, text, sizeof text, MSG_WAITALL);
    close(descriptor);
    const char *json = size > 0 ? memmem(text, size, "\r\n\r\n", 4) : NULL;
    cJSON *seat = json ? json_parse(json, text + size - json, NULL) : NULL;
    if (!json_get(seat, "sessionId")) fail("No seat was reserved: %.*s", (int)MAX(size, 0), text);
    return seat;
}

static void join(struct link *link) {
    char path[256];
    cJSON *seat = reserve_seat(link->players);
    text_format(path, sizeof path, "/%s/%s?sessionId=%s", json_text(seat, "processId", ""),
                json_text(seat, "roomId", ""), json_text(seat, "sessionId", ""));
    cJSON_Delete(seat);
    link_open(link, path);

    int plot = link->players->number % ROOM_PLAYERS;
    int column = plot % PLOTS_ACROSS, row = plot / PLOTS_ACROSS;
    heard_seat(link->players, (struct vec3){(column + 0.5) * PLOT_M, 0, (row + 0.5) * PLOT_M});
}

static void pack_text(const char *text) {
    buffer_add_byte(&out, PACK_TEXT | strlen(text));
    buffer_add_text(&out, text);
}

static void pack_vec3(struct vec3 vector) {
    float numbers[] = {vector.x, vector.y, vector.z};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uint32_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        buffer_add_byte(&out, (char)PACK_FLOAT);
        buffer_add(&out, &(uint32_t){htonl(bits)}, sizeof bits);
    }
}

static void begin(const char *type) {
    out.size = 0;
    buffer_add_byte(&out, CODE_DATA);
    pack_text(type);
}

static void move(struct link *link) {
    begin("move");
    buffer_add_byte(&out, (char)(PACK_ARRAY | 6));
    pack_vec3(player_pos(link->players));
    pack_vec3(player_look(link->players));
    link_send(link, true, out.bytes, out.size);
}

static void run_errand(struct player *player) {
    bool dropping = player->errand == ERRAND_DROP;
    begin(dropping ? "drop" : "pick_up");
    pack_text(dropping ? player->instance : player->dropped);
    link_send(player->link, true, out.bytes, out.size);
}

/* It is [ok, the object that was dropped or the instance that is carried]. */
static void hear_reply(struct player *player, const unsigned char *reply) {
    bool ok = reply[1] == PACK_TRUE;
    if (ok)
        text_format(player->errand == ERRAND_DROP ? player->dropped : player->instance, NAME_SIZE,
                    "%.*s", reply[2] - PACK_TEXT, reply + 3);
    heard_reply(player, ok);
}

/* A move is a change of x and then of z. Other bytes do not happen to lie on a lap. */
static void hear_patch(struct link *link, const char *at, const char *end) {
    score.pose_messages++;
    for (; at + 2 * FIELD_BYTES <= end; at++) {
        if ((at[0] & FIELD_MASK) != FIELD_X || (at[FIELD_BYTES] & FIELD_MASK) != FIELD_Z) continue;
        float x, z;
        memcpy(&x, at + 1, sizeof x);
        memcpy(&z, at + FIELD_BYTES + 1, sizeof z);
        if (heard_pose(link, x, z)) at += 2 * FIELD_BYTES - 1;
    }
}

static void hear(struct link *link, const char *frame, size_t size) {
    switch (frame[0]) {
    case CODE_JOIN: link_send(link, true, frame, 1); break;
    case CODE_ERROR: fail("Colyseus reports: %.*s", (int)size, frame);
    case CODE_DATA:
        hear_reply(link->players, (const unsigned char *)frame + 2 + strlen("reply"));
        break;
    case CODE_PATCH:
        if (link->watches) hear_patch(link, frame, frame + size);
        break;
    default: break;
    }
}

const struct dialect colyseus_dialect = {"colyseus", 1, false, NULL, join, move, run_errand, hear};
