/* The kinds of shared store, which come from the rules. commands.c reads and changes one store. */
#include "admin/routes/routes.h"

static void write_kind(struct writer *writer, const void *value) {
    const cJSON *kind = value, *vars = json_get(kind, "vars");
    const char *id = json_text(kind, "id", NULL);
    double slots = json_number(kind, "slots", 0);
    JSON_EACH(section, json_get(kind, "sections")) slots += json_number(section, "slots", 0);
    write_object(writer, NULL);
    write_text(writer, "id", id);
    write_text(writer, "name", json_text(kind, "name", id));
    write_number(writer, "slots", slots);
    if (vars)
        write_json(writer, "vars", vars);
    else
        write_raw(writer, "vars", "{}");
    write_object_end(writer);
}

void handle_list_store_kinds(struct request *request) {
    const cJSON *rules = json_get(app_catalogue(request->admin->app)->pack, "rules");
    cJSON *mail = cJSON_CreateObject();
    cJSON_AddStringToObject(mail, "id", MAIL_KIND);
    cJSON_AddStringToObject(mail, "name", "Mail");
    cJSON_AddNumberToObject(mail, "slots", json_number(rules, "mail_slots", 200));
    listing kinds = {0};
    JSON_EACH(kind, json_get(rules, "stores"))
        VEC_PUSH(kinds, (struct listed){json_text(kind, "id", NULL), kind});
    VEC_PUSH(kinds, (struct listed){MAIL_KIND, mail});
    reply_listing(request, &kinds, write_kind);
    cJSON_Delete(mail);
}
