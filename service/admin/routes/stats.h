/* The service's counters, and their recent past for charts. */
#pragma once

#include "app/app.h"
#include "protocol/gateway_stats.h"

struct admin;

enum { SAMPLES_KEPT = 300 };

/* A ring of the counters as they stood each second. Empty when zeroed. */
struct sample_log {
    struct sample {
        int64_t at_ms;
        struct app_stats stats;
    } samples[SAMPLES_KEPT + 1];
    uint64_t count;
};

/* The app's refusals include those of the game port, which never reached it. */
struct counters {
    struct app_stats app;
    struct gateway_stats gateway;
};

struct counters stats_now(const struct admin *admin);
void stats_sample(struct admin *admin);
