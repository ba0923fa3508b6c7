/* The C client, against a server that may say anything. The input is a script: see game.h. */
#include "clients/c/game.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct game game = {0};
    game_run(&game, (const char *)bytes, size);
    return 0;
}
