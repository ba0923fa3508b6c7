#include "protocol/moves.h"

#include "base/hash.h"
#include "base/text.h"
#include "unit/check.h"

static const char *const usual_frames[] = {
    "{\"type\":\"move\",\"pos\":[1.25,0,-3]}",
    "{\"pos\": [0.30000000000000004, -0.0, 6.123e-17], \"type\": \"move\", \"epoch\": 3.0}\n",
    "{\"type\":\"move\",\"pos\":[999999.999,1E2,0],\"look\":[0,0,1],\"camera\":[1,2,3]}",
    "{\"messages\":[{\"type\":\"move\",\"pos\":[1,2,3]},{\"type\":\"move\",\"pos\":[4,5,6.5]}]}",
    "{\"messages\": [{\"type\":\"move\",\"player\":\"steam|76\",\"pos\":[0.1,0.2,0.7]}]}",
};

static void assert_same_move(const struct plain_move *move, const cJSON *message,
                             enum sender sender) {
    struct decoded_message request;
    struct refusal refusal;
    struct buffer id_text = {0};
    assert_true(decode_message(message, sender, &id_text, &request, &refusal));
    struct command quick = plain_move_command(move), full = request.command;
    assert_true(full.type == quick.type && !full.reply_id && text_equal(full.player, quick.player));
    assert_true(full.has_pos == quick.has_pos && vec3_equal(full.pos, quick.pos));
    assert_true(full.has_look == quick.has_look && vec3_equal(full.look, quick.look));
    assert_true(full.has_camera == quick.has_camera && vec3_equal(full.camera, quick.camera));
    assert_true(full.has_epoch == quick.has_epoch && full.epoch == quick.epoch);
}

/* Returns whether the short cut took it. */
static bool agrees(const char *text, size_t size, enum sender sender) {
    struct plain_moves moves = {0};
    char *exact = memcpy(mem_alloc(size), text, size); /* So that an overrun is seen. */
    bool taken = plain_moves_scan(&moves, exact, size, sender);
    if (taken) {
        cJSON *frame = json_parse(text, size, NULL), *batch = json_get(frame, "messages");
        assert_non_null(frame);
        assert_int_equal(moves.list.count, batch ? cJSON_GetArraySize(batch) : 1);
        for (size_t i = 0; i < moves.list.count; i++)
            assert_same_move(&moves.list.at[i], batch ? cJSON_GetArrayItem(batch, (int)i) : frame,
                             sender);
        cJSON_Delete(frame);
    }
    free(exact);
    plain_moves_free(&moves);
    return taken;
}

static enum sender sender_of(const char *frame) {
    return strstr(frame, "player") ? SENDER_HOST : SENDER_PLAYER;
}

TEST(it_takes_what_engines_send_but_only_from_the_right_sender) {
    for (size_t i = 0; i < COUNT_OF(usual_frames); i++)
        for (enum sender sender = SENDER_ANONYMOUS; sender <= SENDER_HOST; sender++)
            assert_int_equal(agrees(usual_frames[i], strlen(usual_frames[i]), sender),
                             sender == sender_of(usual_frames[i]));
}

TEST(it_leaves_the_rest_to_the_full_decoder) {
    const char *frames[] = {
        "{\"type\":\"move\",\"pos\":[1,2,3],\"id\":1}",
        "{\"type\":\"move\",\"pos\":[1,2,3],\"pos\":[1,2,3]}",
        "{\"type\":\"move\",\"pos\":[1e999,2,3]}",
        "{\"messages\":[{\"type\":\"move\",\"pos\":[1,2,3]},{\"type\":\"ping\"}]}",
    };
    for (size_t i = 0; i < COUNT_OF(frames); i++)
        assert_false(agrees(frames[i], strlen(frames[i]), SENDER_PLAYER));
}

TEST(whatever_it_takes_of_damaged_frames_the_full_decoder_reads_the_same) {
    static const char bytes[] = "0123456789.-+eE ,:[]{}\"\\/a\n\x7F\xC3";
    uint64_t random = 1;
    int taken = 0;
    for (int round = 0; round < 100000; round++) {
        const char *frame = usual_frames[(size_t)round % COUNT_OF(usual_frames)];
        char text[256];
        size_t size = strlen(frame);
        memcpy(text, frame, size + 1);
        for (int edits = 1 + round % 3; edits > 0 && size > 1; edits--) {
            random = hash_integer(random, 0);
            size_t at = (random >> 8) % size;
            if (random % 4 == 0) memmove(text + at + 1, text + at, size++ - at);
            if (random % 4 <= 1) text[at] = bytes[(random >> 32) % sizeof bytes];
            if (random % 4 == 2) memmove(text + at, text + at + 1, --size - at);
            if (random % 64 == 3) size = at + 1;
        }
        taken += agrees(text, size, sender_of(frame));
    }
    assert_true(taken > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_takes_what_engines_send_but_only_from_the_right_sender),
        cmocka_unit_test(it_leaves_the_rest_to_the_full_decoder),
        cmocka_unit_test(whatever_it_takes_of_damaged_frames_the_full_decoder_reads_the_same),
    };
    return cmocka_run_group_tests_name("moves", tests, NULL, NULL);
}
