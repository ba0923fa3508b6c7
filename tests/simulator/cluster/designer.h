/* One node's part in edits of the content: making some, and following the others'. */
#pragma once

#include "app/cluster.h"
#include "editing/edit.h"

extern const struct compiler_config designer_compiler_config;

struct designer {
    struct content_queue queue;
    struct content_follower follower;
    struct content_edit edit;
    struct observer observer;
    bool editing;
};

/* It must stay put. */
void designer_start(struct designer *designer, struct app *app);
/* Saves a small change, unless another node is editing or has just done so. */
void designer_edit(struct designer *designer);
