#include "admin/http/headers.h"

#include "admin/http/server.h"
#include "base/text.h"

#include <strings.h>

struct joining {
    const char *name;
    char separator;
    struct buffer text;
};

static enum MHD_Result join_line(void *context, enum MHD_ValueKind kind, const char *name,
                                 const char *value) {
    (void)kind;
    struct joining *joining = context;
    if (strcasecmp(name, joining->name) != 0) return MHD_YES;
    if (joining->text.size) buffer_add_byte(&joining->text, joining->separator);
    buffer_add_text(&joining->text, value);
    return MHD_YES;
}

static char *join_lines(struct request *request, const char *name, char separator) {
    if (!request_header(request, name)) return NULL;
    struct joining joining = {name, separator};
    MHD_get_connection_values(request->connection, MHD_HEADER_KIND, join_line, &joining);
    char *text = arena_text(&request->arena, buffer_text(&joining.text));
    buffer_free(&joining.text);
    return text;
}

/* libmicrohttpd 1.0 stops reading cookies at the first that is not well-formed, and a browser sends
 * those of every program on the host. */
text_list header_cookies(struct request *request, const char *name) {
    VEC(const char *) found = {0};
    const char *start = arena_format(&request->arena, "%s=", name);
    for (char *rest = join_lines(request, "Cookie", ';'), *pair; (pair = strsep(&rest, ";"));) {
        pair += strspn(pair, " \t");
        if (!text_starts_with(pair, start)) continue;
        char *value = pair + strlen(start);
        value += *value == '"';
        value[strcspn(value, "\" \t")] = '\0';
        VEC_PUSH(found, value);
    }
    text_list values = {.at = arena_copy(&request->arena, found.at, found.count * sizeof *found.at),
                        .count = found.count};
    VEC_FREE(found);
    return values;
}

void header_client_address(struct request *request, char key[ADDRESS_KEY_SIZE]) {
    const struct sockaddr *peer =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
            ->client_addr;
    address_key(proxies_client(&request->admin->proxies, address_of(peer),
                               join_lines(request, "X-Forwarded-For", ',')),
                key);
}
