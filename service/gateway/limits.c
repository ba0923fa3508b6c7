#include "gateway/limits.h"

enum { KIB = 1024, MIB = 1024 * KIB, GIB = 1024 * MIB, HOUR_MS = 3600 * 1000 };

#define FIELD(name) offsetof(struct gateway_limits, name)

const struct gateway_limit gateway_limit_table[] = {
    {"max-connections", FIELD(connections), 16000, 1, 1000000, "Game connections in all"},
    {"max-connections-per-address", FIELD(connections_per_address), 1024, 1, 1000000,
     "Game connections from one address"},
    {"max-guests-per-minute", FIELD(guests_per_minute), 1024, 1, 1000000,
     "New guests from one address"},
    {"hello-timeout-ms", FIELD(hello_ms), 10000, 100, HOUR_MS, "Time from connecting to hello"},
    {"silence-timeout-ms", FIELD(silence_ms), 60000, 500, HOUR_MS,
     "Time without a message or a pong"},
    {"max-frame-bytes", FIELD(frame_bytes), 64 * KIB, KIB, 16 * MIB, "A frame from a player"},
    {"max-messages-per-second", FIELD(messages_per_second), 200, 10, 10000000,
     "Messages from a player"},
    {"max-send-queue-bytes", FIELD(send_queue_bytes), 16 * MIB, 64 * KIB, GIB,
     "Unsent output for a player"},
    {"max-host-frame-bytes", FIELD(host_frame_bytes), MIB, KIB, 16 * MIB, "A frame from a host"},
    {"max-host-messages-per-second", FIELD(host_messages_per_second), 200000, 10, 10000000,
     "Messages from a host"},
    {"max-host-send-queue-bytes", FIELD(host_send_queue_bytes), 128 * MIB, 64 * KIB, GIB,
     "Unsent output for a host"},
    {"max-total-send-queue-bytes", FIELD(total_send_queue_bytes), 512 * MIB, 64 * KIB,
     (int64_t)64 * GIB, "Unsent output for all connections"},
};
