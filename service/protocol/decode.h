/* A client's messages as commands, held to what their sender may say. */
#pragma once

#include "base/buffer.h"
#include "model/command.h"

enum { MALFORMED_COST = 1 };

/* Its strings are borrowed from the message. */
struct decoded_message {
    struct command command;
    int cost; /* Against the sender's rate limit. */
};

/* False, with a refusal, if the message is malformed or not the sender's to send. Either way the
 * command has the message's `reply_id`, written into `id_text`, and its type, which is
 * COMMAND_TYPE_COUNT if unknown. A player's command is left without its `player`. */
bool decode_message(const cJSON *message, enum sender sender, struct buffer *id_text,
                    struct decoded_message *request, struct refusal *refusal);

/* Two of its steps. */
bool decode_id(const cJSON *message, struct buffer *id_text, struct command *command,
               struct refusal *refusal);
bool decode_fields(const cJSON *message, const struct field_spec *fields, enum sender sender,
                   struct command *command, struct refusal *refusal);
