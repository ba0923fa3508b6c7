/* The input is a binary frame of the compact wire's moves. Whatever is read from it must be a move
 * that the JSON decoder takes too. */
#include "fuzz/fuzz.h"
#include "protocol/moves.h"
#include "json/writer.h"

static void write_vector(struct writer *writer, const char *key, struct vec3 vector) {
    write_array(writer, key);
    write_number(writer, NULL, vector.x);
    write_number(writer, NULL, vector.y);
    write_number(writer, NULL, vector.z);
    write_array_end(writer);
}

static void check_as_json(const struct plain_move *move, enum sender sender) {
    struct buffer text = {0}, id = {0};
    struct writer writer = {.out = &text};
    write_object(&writer, NULL);
    write_text(&writer, "type", "move");
    write_optional_text(&writer, "player", move->player);
    write_vector(&writer, "pos", move->pos);
    write_vector(&writer, "look", move->look);
    write_vector(&writer, "camera", move->camera);
    write_integer(&writer, "epoch", move->epoch);
    write_object_end(&writer);

    cJSON *message = json_parse(text.bytes, text.size, NULL);
    struct decoded_message request;
    struct refusal refusal;
    assert(message && decode_message(message, sender, &id, &request, &refusal));
    cJSON_Delete(message);
    buffer_free(&text);
    buffer_free(&id);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    for (enum sender sender = SENDER_PLAYER; sender <= SENDER_HOST; sender++) {
        struct plain_moves moves = {0};
        struct refusal refusal = {0};
        if (packed_moves_read(&moves, (const char *)bytes, size, sender, &refusal))
            EACH(const struct plain_move, move, moves.list) check_as_json(move, sender);
        else
            assert(refusal.reason == REASON_BAD_REQUEST);
        plain_moves_free(&moves);
    }
    return 0;
}
