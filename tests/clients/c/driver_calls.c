/* The runner's methods, as calls of the library. */
#include "driver.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LIST_MAX = 1024 };

/* One call's arguments, with room for what the library's structs point to. */
struct arguments {
    const cJSON *json;
    struct latch_param params[LIST_MAX];
    size_t params_count;
    char *actions;
    struct latch_target target;
};

static const char *text(const struct arguments *arguments, const char *name) {
    return text_in(arguments->json, name);
}

static struct latch_vec3 vec3_of(const cJSON *array) {
    const cJSON *x = array->child;
    return (struct latch_vec3){x->valuedouble, x->next->valuedouble, x->next->next->valuedouble};
}

static void read_arguments(struct arguments *arguments, const cJSON *json) {
    const cJSON *each, *target = member(json, "target");
    arguments->json = json;
    arguments->target = (struct latch_target){text_in(target, "player"), text_in(target, "object")};
    arguments->actions = cJSON_PrintUnformatted(member(json, "actions"));
    cJSON_ArrayForEach(each, member(json, "params")) {
        struct latch_param *param = &arguments->params[arguments->params_count++];
        *param = (struct latch_param){
            .name = each->string, .text = cJSON_GetStringValue(each), .count = each->valueint};
        if (!param->text && !(cJSON_IsNumber(each) && each->valueint == each->valuedouble))
            param->json = cJSON_PrintUnformatted(each);
    }
}

static struct latch_interact_request press_of(const struct arguments *arguments) {
    return (struct latch_interact_request){
        .object = text(arguments, "object"),
        .option = text(arguments, "option"),
        .input = text(arguments, "input"),
        .params = arguments->params,
        .params_count = arguments->params_count,
        .validation = text(arguments, "validation"),
        .idempotency_key = text(arguments, "idempotency_key"),
        .optimistic = cJSON_IsTrue(member(arguments->json, "optimistic")),
        .predicted_state = text(arguments, "predicted_state"),
    };
}

static latch_request_id press_menu_row(struct latch_player *player,
                                       const struct latch_interact_request *press) {
    const struct latch_menu_row *row = player->menu->rows;
    while (strcmp(row->option, press->option) != 0) row++;
    return latch_press_menu_row(player, row, press);
}

static latch_request_id transfer(struct latch_player *player, const cJSON *json) {
    const cJSON *to = member(json, "to");
    struct latch_transfer_request request = {
        .instance = text_in(json, "instance"),
        .to = {.type = text_in(to, "type"),
               .section = text_in(to, "section"),
               .object = text_in(to, "object"),
               .instance = text_in(to, "instance"),
               .slot = number_in(to, "slot", 0),
               .has_slot = member(to, "slot")},
        .count = number_in(json, "count", 0),
        .has_count = member(json, "count"),
        .idempotency_key = text_in(json, "idempotency_key"),
    };
    return latch_transfer(player, &request);
}

static latch_request_id offer(struct latch_player *player, const cJSON *json) {
    static struct latch_offered items[LIST_MAX];
    static struct latch_value amounts[LIST_MAX];
    struct latch_offer_request request = {.items = items, .amounts = amounts};
    const cJSON *each;
    cJSON_ArrayForEach(each, member(json, "items"))
        items[request.items_count++] = (struct latch_offered){.instance = text_in(each, "instance"),
                                                              .count = number_in(each, "count", 0)};
    cJSON_ArrayForEach(each, member(json, "amounts"))
        amounts[request.amounts_count++] =
            (struct latch_value){.name = each->string, .number = each->valuedouble};
    return latch_offer(player, &request);
}

#define IS(name) (strcmp(method, name) == 0)

static latch_request_id make_request(struct latch_client *client, struct latch_player *player,
                                     const char *method, const struct arguments *arguments) {
    const cJSON *json = arguments->json;
    const struct latch_interact_request press = press_of(arguments);
    const struct latch_target *target = member(json, "target") ? &arguments->target : NULL;
    const struct latch_act_request act = {.actions = arguments->actions,
                                          .room = text(arguments, "room"),
                                          .object = press.object,
                                          .target = target,
                                          .ref = text(arguments, "ref"),
                                          .idempotency_key = press.idempotency_key};
    if (IS("join"))
        return latch_join(
            player, &(struct latch_join_request){.room = act.room,
                                                 .layout = text(arguments, "layout"),
                                                 .name = text(arguments, "name"),
                                                 .no_poses = cJSON_IsFalse(member(json, "poses"))});
    if (IS("leave")) return latch_leave(player);
    if (IS("release")) return latch_release(player);
    if (IS("refresh")) return latch_refresh(player);
    if (IS("close") || IS("close_only")) return latch_close(player, text(arguments, "only"));
    if (IS("press")) return latch_press(player, &press);
    if (IS("interact")) return latch_interact(player, &press);
    if (IS("press_menu_row")) return press_menu_row(player, &press);
    if (IS("press_item"))
        return latch_use_item(
            player, &(struct latch_use_item_request){.instance = text(arguments, "instance"),
                                                     .target = target,
                                                     .params = press.params,
                                                     .params_count = press.params_count});
    if (IS("open_menu")) return latch_open_menu(player, press.object);
    if (IS("cancel")) return latch_cancel(player, text(arguments, "cause"));
    if (IS("choose"))
        return latch_choose(player,
                            &(struct latch_choose_request){.choice = text(arguments, "choice"),
                                                           .params = press.params,
                                                           .params_count = press.params_count});
    if (IS("select")) return latch_select(player, number_in(json, "slot", -1));
    if (IS("drop"))
        return latch_drop(player,
                          &(struct latch_drop_request){.instance = text(arguments, "instance"),
                                                       .count = number_in(json, "count", 0),
                                                       .has_count = member(json, "count"),
                                                       .idempotency_key = press.idempotency_key});
    if (IS("transfer")) return transfer(player, json);
    if (IS("offer")) return offer(player, json);
    if (IS("accept"))
        return latch_accept(
            player, &(struct latch_accept_request){.version = number_in(json, "version", 0)});
    if (IS("configure"))
        return latch_configure(player,
                               &(struct latch_configure_request){text(arguments, "detection"),
                                                                 text(arguments, "tracking")});
    if (IS("act")) return player ? latch_act(player, &act) : latch_act_on_room(client, &act);
    if (IS("remove"))
        return latch_remove_player(latch_hosted_player(client, text(arguments, "player")));
    fprintf(stderr, "The driver has no method %s.\n", method);
    abort();
}

/* False if the method is one whose answer must wait. */
static bool call_at_once(struct endpoint *endpoint, struct latch_player *player, const char *method,
                         const cJSON *json, cJSON **value) {
    if (IS("move")) {
        struct latch_vec3 look =
            member(json, "look") ? vec3_of(member(json, "look")) : (struct latch_vec3){0};
        latch_move(player, vec3_of(member(json, "pos")), member(json, "look") ? &look : NULL, NULL);
    } else if (IS("update")) {
        const cJSON *each;
        cJSON_ArrayForEach(each, member(json, "conditions"))
            cJSON_ReplaceItemInObjectCaseSensitive(endpoint->conditions, each->string,
                                                   cJSON_Duplicate(each, true));
        latch_update(player);
    } else if (IS("export_content")) {
        const char *content = latch_export_content(endpoint->client);
        *value = content ? cJSON_CreateString(content) : NULL;
    } else if (IS("disconnect")) {
        latch_disconnect(endpoint->client);
    } else {
        return IS("connect") && latch_client_status(endpoint->client) == LATCH_ONLINE;
    }
    return true;
}

void call_method(struct endpoint *endpoint, struct latch_player *player, const cJSON *command) {
    const char *method = text_in(command, "method");
    cJSON *value = NULL;
    if (call_at_once(endpoint, player, method, member(command, "args"), &value)) {
        latch_tick(endpoint->client, now_ms());
        answer(text_in(command, "id"), "value", value);
        return;
    }
    assert(endpoint->calls_count < CALLS_MAX);
    struct call *call = &endpoint->calls[endpoint->calls_count++];
    *call = (struct call){.gives_object = IS("drop")};
    snprintf(call->id, sizeof call->id, "%s", text_in(command, "id"));
    if (IS("connect")) {
        latch_connect(endpoint->client);
        return;
    }
    struct arguments *arguments = calloc(1, sizeof *arguments);
    read_arguments(arguments, member(command, "args"));
    call->request = make_request(endpoint->client, player, method, arguments);
    for (size_t i = 0; i < arguments->params_count; i++) free((char *)arguments->params[i].json);
    free(arguments->actions);
    free(arguments);
}
