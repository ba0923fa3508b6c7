#include "world/dialogue.h"

#include "base/hash.h"
#include "base/text.h"
#include "world/actions.h"
#include "world/conditions.h"
#include "world/journal.h"
#include "world/tell.h"
#include "world/uses.h"

void dialogue_tell(struct world *world, struct use *use) {
    const struct node *node = use->node;
    struct refusal refusal;
    struct scene scene = scene_of_use(world, use, &refusal);
    struct event event = {.type = EVENT_DIALOGUE,
                          .dialogue = {use->object->id, node->id, node->text}};
    event.dialogue.choices.at = ARENA_NEW(&world->scratch, struct choice_info, node->choices.count);

    uint64_t hash = hash_text(0, node->id);
    EACH(const struct choice, choice, node->choices) {
        if (!conditions_pass(&scene, choice->visible, &(struct inquest){0})) continue;
        event.dialogue.choices.at[event.dialogue.choices.count++] =
            (struct choice_info){choice->id, choice->text};
        hash = hash_text(hash, choice->id);
    }
    if (hash == use->told_open) return;
    use->told_open = hash;
    tell_player(world, use->player, event);
}

static bool choose(const struct scene *scene, struct use *use, const struct choice *choice) {
    if (!use_takes_requests(scene) ||
        !conditions_enforce(scene, choice->visible, DISCLOSE_NOTHING) ||
        !actions_apply(scene, choice->actions))
        return false;
    use_waive_own_closing(scene->world, use);
    if (!choice->next) {
        use_finish(scene->world, use, NULL);
        return true;
    }
    journal_save(scene->world, &use->entity);
    use->node = choice->next;
    use->told_open = 0; /* A choice may lead back to its own node. */
    return true;
}

bool dialogue_choose(const struct scene *given, const char *id) {
    struct use *use = given->player->use;
    if (!use || !use->node) return deny(given, REASON_NO_OPTION, "You have no dialogue open.");
    struct scene scene = scene_of_use(given->world, use, given->refusal);
    scene.cause = given->cause;
    scene.trusted = given->trusted;
    EACH(const struct choice, choice, use->node->choices)
        if (text_equal(choice->id, id)) return choose(&scene, use, choice);
    return deny(&scene, REASON_NO_OPTION, "There is no choice '%s' here.", id);
}
