/* The library's mirrors and events, as the runner wants them. */
#include "driver.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *const statuses[] = {"closed", "connecting", "online", "reconnecting"};

static cJSON *text(const char *value) {
    return value ? cJSON_CreateString(value) : cJSON_CreateNull();
}

static cJSON *unless_empty(const char *value) {
    return text(value && *value ? value : NULL);
}

static cJSON *flag(bool value) {
    return cJSON_CreateBool(value);
}

static cJSON *vec3(struct latch_vec3 value) {
    return cJSON_CreateDoubleArray((double[]){value.x, value.y, value.z}, 3);
}

static cJSON *parsed(struct latch_json json) {
    return json.size ? cJSON_ParseWithLength(json.text, json.size) : cJSON_CreateNull();
}

#define RECORD(pointer) ((pointer) ? parsed((pointer)->json) : cJSON_CreateNull())

static cJSON *put(cJSON *object, const char *name, cJSON *value) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, name);
    cJSON_AddItemToObject(object, name, value);
    return value;
}

/* Each record begins with its JSON. */
static cJSON *records(const void *first, size_t count, size_t size) {
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(list,
                             parsed(*(const struct latch_json *)((const char *)first + i * size)));
    return list;
}

#define RECORDS(owner, list) records((owner)->list, (owner)->list##_count, sizeof *(owner)->list)

static cJSON *values(const struct latch_value *entries, size_t count) {
    cJSON *map = cJSON_CreateObject();
    for (size_t i = 0; i < count; i++)
        put(map, entries[i].name,
            entries[i].text ? text(entries[i].text) : cJSON_CreateNumber(entries[i].number));
    return map;
}

static cJSON *use_of(const struct latch_use *use) {
    if (!use) return cJSON_CreateNull();
    cJSON *json = cJSON_CreateObject();
    put(json, "object", text(use->object));
    put(json, "option", text(use->option));
    put(json, "phase", text(use->phase));
    put(json, "outcome", unless_empty(use->outcome));
    put(json, "cause", unless_empty(use->cause));
    put(json, "predicted", flag(use->predicted));
    return json;
}

static void put_occupants(cJSON *json, const struct latch_room *room) {
    cJSON *players = put(json, "players", cJSON_CreateObject());
    cJSON *uses = put(json, "uses", cJSON_CreateObject());
    cJSON *appearances = put(json, "appearances", cJSON_CreateObject());
    const struct latch_occupant *occupant;
    for (size_t i = 0; (occupant = latch_occupant_at(room, i)); i++) {
        cJSON *player = put(players, occupant->player, cJSON_CreateObject());
        put(player, "player", text(occupant->player));
        put(player, "name", text(occupant->name));
        put(player, "pos", vec3(occupant->pos));
        put(player, "look", vec3(occupant->look));
        if (occupant->appearance)
            put(appearances, occupant->player, parsed(occupant->appearance->json));
        if (!occupant->use) continue;
        cJSON *use = put(uses, occupant->player, parsed(occupant->use->json));
        if (!occupant->use->object) put(use, "object", text(""));
    }
}

static cJSON *room_of(const struct latch_room *room) {
    if (!room) return cJSON_CreateNull();
    cJSON *json = cJSON_CreateObject(), *objects = put(json, "objects", cJSON_CreateObject());
    put(json, "id", text(room->id));
    put(json, "layout", text(room->layout));
    put(json, "rules", parsed(room->rules->json));
    put(json, "vars", values(room->vars, room->vars_count));
    put(json, "solids", RECORDS(room, solids));
    const struct latch_object *object;
    for (size_t i = 0; (object = latch_object_at(room, i)); i++) {
        cJSON *entry = parsed(object->json);
        cJSON_AddItemToObject(objects, object->id, entry);
        put(entry, "pos", vec3(object->pos));
        put(entry, "yaw_deg", cJSON_CreateNumber(object->yaw_deg));
        put(entry, "state", text(object->state));
    }
    put_occupants(json, room);
    return json;
}

static cJSON *handle_of(const struct latch_handle *handle) {
    cJSON *json = cJSON_CreateObject();
    put(json, "state", text(handle->state));
    put(json, "visible", flag(handle->visible));
    put(json, "usable", flag(handle->usable));
    put(json, "reason", text(handle->reason));
    put(json, "side", text(handle->side));
    put(json, "rows", RECORDS(handle, rows));
    put(json, "has_menu", flag(handle->has_menu));
    put(json, "focused", flag(handle->focused));
    put(json, "anchor", vec3(handle->anchor));
    return json;
}

static void put_player(cJSON *json, const struct latch_player *player) {
    put(json, "id", text(player->id));
    put(json, "pos", vec3(player->pos));
    cJSON *inventory =
        put(json, "inventory",
            player->inventory->json.size ? parsed(player->inventory->json) : cJSON_CreateObject());
    put(inventory, "instances", RECORDS(player->inventory, instances));
    put(json, "character", RECORD(player->character));
    put(json, "container", RECORD(player->container));
    put(json, "dialogue", RECORD(player->dialogue));
    cJSON *menu = put(json, "menu", RECORD(player->menu));
    if (player->menu) put(menu, "rows", RECORDS(player->menu, rows));
    put(json, "trade", RECORD(player->trade));
    put(json, "rows", RECORDS(player, rows));
    put(json, "use", use_of(player->use));
    put(json, "room", room_of(player->room));
    put(json, "focus", text(player->focus ? player->focus->id : NULL));
    put(json, "held", RECORD(latch_held(player)));
    cJSON *handles = put(json, "handles", cJSON_CreateObject());
    for (size_t i = 0; i < player->handles_count; i++)
        put(handles, player->handles[i]->id, handle_of(player->handles[i]));
    cJSON *balances = put(json, "balances", cJSON_CreateObject());
    for (size_t i = 0; player->room && i < player->room->rules->attributes_count; i++) {
        const struct latch_rules_attribute *attribute = &player->room->rules->attributes[i];
        if (attribute->ledger)
            put(balances, attribute->name,
                cJSON_CreateNumber(latch_balance(player, attribute->name)));
    }
}

cJSON *dump(const struct endpoint *endpoint, const struct latch_player *player) {
    const struct latch_client *client = endpoint->client;
    cJSON *json = cJSON_CreateObject(), *content = put(json, "content", cJSON_CreateObject());
    cJSON *items = put(content, "items", cJSON_CreateObject());
    cJSON *kinds = put(content, "interactables", cJSON_CreateObject());
    const struct latch_item *item;
    const struct latch_interactable *kind;
    const struct latch_room *room;
    for (size_t i = 0; (item = latch_item_at(client, i)); i++)
        cJSON_AddStringToObject(items, item->id, item->name);
    for (size_t i = 0; (kind = latch_interactable_at(client, i)); i++)
        cJSON_AddStringToObject(kinds, kind->id, kind->name);
    put(json, "status", text(statuses[latch_client_status(client)]));
    put(json, "guest_token", text(latch_guest_token(client)));
    if (player) {
        put_player(json, player);
    } else {
        cJSON *rooms = put(json, "rooms", cJSON_CreateObject());
        for (size_t i = 0; (room = latch_room_at(client, i)); i++)
            put(rooms, room->id, room_of(room));
    }
    return json;
}

/* Takes the arguments, which end with NULL. */
static void report(const struct endpoint *endpoint, const struct latch_player *player,
                   const char *name, ...) {
    cJSON *line = cJSON_CreateObject(), *event = put(line, "event", cJSON_CreateArray());
    put(line, "client", text(endpoint->name));
    if (endpoint->host && player) put(line, "player", text(player->id));
    cJSON_AddItemToArray(event, text(name));
    va_list arguments;
    va_start(arguments, name);
    for (cJSON *each; (each = va_arg(arguments, cJSON *));) cJSON_AddItemToArray(event, each);
    va_end(arguments);
    send_line(line);
}

#define REPORT(...) report(endpoint, event->player, __VA_ARGS__, NULL)

static cJSON *error_of(const struct latch_error *error) {
    cJSON *json = cJSON_CreateObject();
    put(json, "reason", text(error ? error->reason : LATCH_REASON_DISCONNECTED));
    put(json, "idempotency_key", text(error ? error->idempotency_key : NULL));
    const struct latch_reply_message *reply = error ? error->reply : NULL;
    put(json, "reason_tag", text(reply ? reply->reason_tag : NULL));
    put(json, "detail", reply ? values(reply->detail, reply->detail_count) : cJSON_CreateObject());
    return json;
}

/* An event of the status has no request, and so settles the calls of `connect`. */
static void settle_calls(struct endpoint *endpoint, const struct latch_event *event, bool failed) {
    for (size_t i = endpoint->calls_count; i-- > 0;) {
        struct call *call = &endpoint->calls[i];
        if (call->request != event->request) continue;
        if (failed)
            answer(call->id, "error", error_of(event->error));
        else
            answer(call->id, "value",
                   call->gives_object ? text(event->reply->object) : use_of(event->use));
        *call = endpoint->calls[--endpoint->calls_count];
    }
}

static void report_phase(struct endpoint *endpoint, const struct latch_event *event) {
    const struct latch_use *use = event->use;
    bool cancelled = strcmp(use->outcome, LATCH_OUTCOME_CANCELLED) == 0;
    if (event->handle) REPORT("handle.phase", text(event->handle->id), text(use->phase));
    REPORT("phase", text(use->object), text(use->phase), unless_empty(use->outcome),
           unless_empty(use->cause));
    if (event->handle && cancelled)
        REPORT("handle.interrupted", text(event->handle->id), unless_empty(use->cause));
}

static cJSON *options_of(const struct latch_player *player) {
    cJSON *options = cJSON_CreateArray();
    for (size_t i = 0; i < player->rows_count; i++)
        cJSON_AddItemToArray(options, text(player->rows[i].option));
    return options;
}

void report_event(void *user, const struct latch_event *event) {
    struct endpoint *endpoint = user;
    const struct latch_player *player = event->player;
    const struct latch_handle *handle = event->handle;
    switch (event->type) {
    case LATCH_EVENT_STATUS:
        REPORT("status", text(statuses[event->status]),
               text(event->error ? event->error->reason : NULL));
        if (event->status == LATCH_ONLINE || event->status == LATCH_CLOSED)
            settle_calls(endpoint, event, event->status == LATCH_CLOSED);
        break;
    case LATCH_EVENT_ANSWERED: settle_calls(endpoint, event, event->error); break;
    case LATCH_EVENT_CONTENT: REPORT("content"); break;
    case LATCH_EVENT_ROOM: REPORT("room", text(event->room->id)); break;
    case LATCH_EVENT_VARS: REPORT("vars"); break;
    case LATCH_EVENT_OBJECT:
        REPORT("object", text(event->object->id), flag(event->by_range));
        break;
    case LATCH_EVENT_OBJECT_REMOVED:
        REPORT("object_removed", text(event->object->id), text(event->cause),
               flag(event->by_range));
        break;
    case LATCH_EVENT_PLAYER_JOINED:
        REPORT("player_joined", text(event->occupant->player), flag(event->by_range));
        break;
    case LATCH_EVENT_PLAYER_LEFT:
        REPORT("player_left", text(event->occupant->player), flag(event->by_range));
        break;
    case LATCH_EVENT_APPEARANCE: REPORT("appearance", text(event->occupant->player)); break;
    case LATCH_EVENT_USE:
        REPORT("use", text(event->message->as.use->player), text(event->message->as.use->phase));
        break;
    case LATCH_EVENT_CUE: REPORT("cue", text(event->message->as.cue->name)); break;
    case LATCH_EVENT_LEFT: REPORT("left", text(event->cause)); break;
    case LATCH_EVENT_CORRECTION: REPORT("correction", vec3(event->pos)); break;
    case LATCH_EVENT_INVENTORY: REPORT("inventory"); break;
    case LATCH_EVENT_CHARACTER: REPORT("character"); break;
    case LATCH_EVENT_CONTAINER: REPORT("container", flag(player->container)); break;
    case LATCH_EVENT_DIALOGUE: REPORT("dialogue", flag(player->dialogue)); break;
    case LATCH_EVENT_TRADE: REPORT("trade", flag(player->trade)); break;
    case LATCH_EVENT_MENU: REPORT("menu", flag(player->menu), text(event->cause)); break;
    case LATCH_EVENT_TRADE_ENDED:
        REPORT("trade_ended", text(event->trade->outcome), text(event->trade->cause));
        break;
    case LATCH_EVENT_FOCUS: REPORT("focus", text(handle ? handle->id : NULL)); break;
    case LATCH_EVENT_ROWS: REPORT("rows", options_of(player)); break;
    case LATCH_EVENT_INTERACTING: REPORT("interacting", flag(event->on)); break;
    case LATCH_EVENT_PHASE: report_phase(endpoint, event); break;
    case LATCH_EVENT_REFUSED:
        if (handle) REPORT("handle.refused", text(handle->id), text(event->error->reason));
        if (player) REPORT("refused", text(event->error->reason));
        break;
    case LATCH_EVENT_ENTER: REPORT("handle.enter", text(handle->id)); break;
    case LATCH_EVENT_EXIT: REPORT("handle.exit", text(handle->id)); break;
    case LATCH_EVENT_HANDLE_STATE:
        REPORT("handle.state", text(handle->id), text(handle->state));
        break;
    case LATCH_EVENT_HANDLE_SIDE:
        REPORT("handle.side", text(handle->id), text(handle->side));
        break;
    case LATCH_EVENT_HANDLE_VISIBLE:
        REPORT("handle.visible", text(handle->id), flag(event->on));
        break;
    case LATCH_EVENT_HANDLE_USABLE:
        REPORT("handle.usable", text(handle->id), flag(event->on));
        break;
    case LATCH_EVENT_HANDLE_FOCUSED:
        REPORT("handle.focus", text(handle->id), flag(event->on));
        break;
    default: break;
    }
}
