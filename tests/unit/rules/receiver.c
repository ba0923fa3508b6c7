#include "unit/rules/receiver.h"

#include "base/text.h"
#include "protocol/encode.h"
#include "protocol/info.h"

/* Takes the value. */
static void put(cJSON *object, const char *key, cJSON *value) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    cJSON_AddItemToObject(object, key, value);
}

/* The elements of one list, from all the pages. */
static cJSON *list_of(const struct event *event, bool for_host, bool changes, const char *key) {
    struct buffer lines = {0};
    if (changes)
        encode_event_changes(&lines, event, for_host);
    else
        encode_event(&lines, event, for_host, NULL);
    cJSON *list = cJSON_CreateArray();
    for (char *rest = buffer_text(&lines); *rest;) {
        cJSON *page = cJSON_Parse(strsep(&rest, "\n"));
        for (cJSON *element; (element = cJSON_DetachItemFromArray(json_get(page, key), 0));)
            cJSON_AddItemToArray(list, element);
        cJSON_Delete(page);
    }
    buffer_free(&lines);
    return list;
}

static void apply_to_object(cJSON *objects, const cJSON *change) {
    const char *id = json_text(change, "id", "");
    if (json_get(change, "interactable")) {
        put(objects, id, cJSON_Duplicate(change, true));
    } else if (json_get(objects, id)) {
        JSON_EACH(member, change) {
            if (cJSON_IsNull(member) && !text_equal(member->string, "state"))
                cJSON_DeleteItemFromObjectCaseSensitive(json_get(objects, id), member->string);
            else
                put(json_get(objects, id), member->string, cJSON_Duplicate(member, true));
        }
    }
}

static bool objects_agree(cJSON *objects, const struct event *event, bool for_host) {
    EACH(const struct removal, removal, event->objects.removed)
        cJSON_DeleteItemFromObjectCaseSensitive(objects, removal->object);
    cJSON *changes = list_of(event, for_host, true, "set"),
          *whole = list_of(event, for_host, false, "set");
    JSON_EACH(change, changes) apply_to_object(objects, change);
    bool agree = true;
    JSON_EACH(object, whole)
        agree &= json_hash(object) == json_hash(json_get(objects, json_text(object, "id", "")));
    cJSON_Delete(changes);
    cJSON_Delete(whole);
    return agree;
}

static void add_run(cJSON *list, const cJSON *last, int first, int count) {
    const cJSON *element = cJSON_GetArrayItem(last, first);
    for (; element && count--; element = element->next)
        cJSON_AddItemToArray(list, cJSON_Duplicate(element, true));
}

static cJSON *apply_to_list(const cJSON *last, cJSON *changes) {
    cJSON *list = cJSON_CreateArray();
    JSON_EACH(change, changes) {
        if (cJSON_IsArray(change))
            add_run(list, last, change->child->valueint, change->child->next->valueint);
        else
            cJSON_AddItemToArray(list, cJSON_Duplicate(change, true));
    }
    cJSON_Delete(changes);
    return list;
}

/* Without their statuses, which are sent each time. Those that `last` has are taken from it. */
static cJSON *prompts_of(const struct event *event, const cJSON *last) {
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < event->view.near.count; i++) {
        struct buffer text = {0};
        write_prompt(&(struct writer){.out = &text}, &event->view.near.at[i]);
        if (last && event->repeats[i].place)
            add_run(list, last, (int)event->repeats[i].place - 1, 1);
        else
            cJSON_AddItemToArray(list, cJSON_Parse(buffer_text(&text)));
        buffer_free(&text);
    }
    return list;
}

static bool list_agrees(cJSON *lists, const struct event *event, bool for_host) {
    char name[2 * PLAYER_ID_BYTES_MAX];
    text_format(name, sizeof name, "%s %s", event_name(event->type), event->player);
    if (!json_get(lists, name)) cJSON_AddArrayToObject(lists, name);
    const cJSON *last = json_get(lists, name);
    const char *key = event->type == EVENT_MENU ? "rows" : "instances";
    bool is_view = event->type == EVENT_VIEW;
    cJSON *whole = is_view ? prompts_of(event, NULL) : list_of(event, for_host, false, key);
    cJSON *made = is_view ? prompts_of(event, last)
                          : apply_to_list(last, list_of(event, for_host, true, key));
    bool agree = json_hash(whole) == json_hash(made);
    put(lists, name, made);
    cJSON_Delete(whole);
    return agree;
}

bool receiver_agrees(struct receiver *receiver, const struct event *event, bool for_host) {
    if (!receiver->rooms) *receiver = (struct receiver){cJSON_CreateObject(), cJSON_CreateObject()};
    switch (event->type) {
    case EVENT_ROOM: put(receiver->rooms, event->room, cJSON_CreateObject()); return true;
    case EVENT_OBJECTS:
        return objects_agree(json_get(receiver->rooms, event->room), event, for_host);
    case EVENT_INVENTORY:
    case EVENT_CONTAINER:
    case EVENT_MENU:
    case EVENT_VIEW: return list_agrees(receiver->lists, event, for_host);
    default: return true;
    }
}

void receiver_free(struct receiver *receiver) {
    cJSON_Delete(receiver->rooms);
    cJSON_Delete(receiver->lists);
    *receiver = (struct receiver){0};
}
