#include "simulator/admins.h"

#include "content/pack.h"
#include "simulator/census.h"
#include "simulator/connection.h"
#include "simulator/machine.h"
#include "simulator/model/ledger.h"
#include "simulator/run.h"
#include "simulator/scenario.h"

/* Two may be under way at once. */
static struct designer {
    struct content_edit edit;
    cJSON *pack; /* Until it is drafted. */
    bool busy;
} designers[2];

static void send(struct command command) {
    command.actor = "admin";
    connection_send(connection_of_admin(), command);
}

static const char *any_player(void) {
    return player_name((int)roll(PLAYER_COUNT));
}

/* Mostly one that somebody is in, which finds the rooms that travel made. */
static struct name any_room(void) {
    static const char *const named[] = {HUB, "yard1", "yard2", "yard3"};
    const struct connection *connection = connection_at(roll(PLAYER_COUNT));
    const char *room = connection->mirror.players[connection->player].room;
    return name_of(connection->open && room[0] ? room : PICK(named));
}

void admins_act_on_player(void) {
    struct command command = {COMMAND_ACT, .player = any_player()};
    bool money = chance(15);
    command.actions = scenario_actions(money ? "money" : chance(50) ? "gear" : "player");
    if (money) command.ref = ORDER_REF;
    if (chance(5)) command.target = any_player();
    if (chance(5)) command.object = "crate";
    send(command);
}

void admins_act_on_room(void) {
    struct name room = any_room();
    send((struct command){COMMAND_ACT_ON_ROOM, .room = room.text,
                          .actions = scenario_actions(chance(95) ? "room" : "player")});
}

void admins_read_room(void) {
    struct name room = any_room();
    send((struct command){COMMAND_READ_ROOM, .room = room.text});
}

void admins_intervene(void) {
    const char *player = any_player();
    send((struct command){chance(30) ? COMMAND_KICK : COMMAND_FORCE_RELEASE, .player = player});
}

void admins_return(void) {
    struct name instance = ledger_recent_instance();
    send((struct command){COMMAND_RETURN, .player = any_player(), .instance = instance.text});
}

void admins_make_hub(void) {
    send((struct command){COMMAND_CREATE_ROOM, .room = HUB, .layout = "hub"});
}

void admins_clear_room(void) {
    struct name room = any_room();
    send(
        (struct command){chance(65) ? COMMAND_RESET_ROOM : COMMAND_DELETE_ROOM, .room = room.text});
    if (text_equal(room.text, HUB) && chance(70)) admins_make_hub();
}

void admins_watch_room(void) {
    struct name room = any_room();
    struct connection *watcher = connection_open(CLIENT_ADMIN, 0);
    if (watcher) connection_send(watcher, (struct command){COMMAND_WATCH_ROOM, .room = room.text});
}

static cJSON *draft(struct content_edit *edit, const struct catalogue *present) {
    struct designer *designer = CONTAINER_OF(edit, struct designer, edit);
    cJSON *pack = designer->pack;
    designer->pack = NULL;
    pack_keep_omitted(pack, present->pack);
    return pack;
}

static void edit_done(struct content_edit *edit) {
    if (edit->faults.count) trace("%s: %s", edit->faults.at->path, edit->faults.at->message);
    census_try("Also", "content edits", !edit->refusal.reason);
    machine_note_output();
    content_edit_free(edit);
    CONTAINER_OF(edit, struct designer, edit)->busy = false;
}

void admins_edit_content(void) {
    struct designer *designer = &PICK(designers);
    if (designer->busy) return;
    *designer = (struct designer){
        {.draft = draft, .done = edit_done, .author = "designer"}, scenario_edited_pack(), true};
    designer->edit.dry_run = chance(5);
    content_edit_submit(machine_content_queue(), &designer->edit);
}
