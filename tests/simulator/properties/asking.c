/* What a player signs becomes their `title`, letter for letter, whatever it looks like. */
#include "simulator/cast.h"
#include "simulator/coverage.h"
#include "simulator/model/ledger.h"
#include "simulator/model/model.h"
#include "simulator/properties.h"
#include "simulator/run.h"
#include "json/reader.h"

static void check_signature(enum client_kind hearer, const struct command *command,
                            const struct result *result) {
    (void)hearer;
    if (!text_equal(command->option, "sign") || result->refusal.reason || result->replayed) return;
    const char *words = json_text(command->params, "words", "");
    REQUIRE(model_var_digest(&(struct fact_record){command->player}, "title") ==
                var_digest("title", (struct scalar){.text = words}),
            ONLY_DATA, "%s signed %s, and has another title.", command->player, words);
    coverage_count(CASE_TEXT_KEPT);
}

const struct property asking_property = {.reply = check_signature};
