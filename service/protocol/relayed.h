/* A command as one node of a cluster passes it to another: the public message, with what the server
 * has added to it in `relay`. So a release reads what the next one sends as it reads any client. */
#pragma once

#include "protocol/decode.h"

/* For what a game can send, and for COMMAND_ATTACH. */
void encode_relayed(struct buffer *out, const struct command *command);
/* As decode_message(), but for what that wrote. */
bool decode_relayed(const cJSON *message, struct buffer *id_text, struct command *command,
                    struct refusal *refusal);

void encode_relayed_refusal(struct buffer *out, const struct refusal *refusal);
/* The keys of its details are borrowed from `json`. */
void decode_relayed_refusal(const cJSON *json, struct refusal *refusal);
