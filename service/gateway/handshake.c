/* libwebsockets hangs up without a word on a handshake that it does not like. These checks come
 * before its own, so that the client is told why. */
#include "gateway/internal.h"

#include <strings.h>

enum { SUBPROTOCOLS_BYTES_MAX = 126, SUBPROTOCOL_SIZE = 64 }; /* The library's limits. */

static bool is_ours(const char *name, const struct lws_protocols *ours) {
    for (; ours->name; ours++)
        if (strcmp(name, ours->name) == 0) return true;
    return false;
}

/* By the library's own tokenizer, since it gives up at a name that it finds malformed. */
static bool offers_ours(const char *list, const struct lws_protocols *ours) {
    struct lws_tokenize names;
    lws_tokenize_init(&names, list,
                      LWS_TOKENIZE_F_COMMA_SEP_LIST | LWS_TOKENIZE_F_MINUS_NONTERM |
                          LWS_TOKENIZE_F_DOT_NONTERM | LWS_TOKENIZE_F_RFC7230_DELIMS);
    names.len = strlen(list);
    for (;;) {
        char name[SUBPROTOCOL_SIZE];
        lws_tokenize_elem found = lws_tokenize(&names);
        if (found == LWS_TOKZE_DELIMITER) continue;
        if (found != LWS_TOKZE_TOKEN || lws_tokenize_cstr(&names, name, sizeof name) != 0)
            return false;
        if (is_ours(name, ours)) return true;
    }
}

static const char *problem_of(struct lws *wsi, const struct lws_protocols *ours) {
    char text[SUBPROTOCOLS_BYTES_MAX + 1];
    if (lws_hdr_copy(wsi, text, sizeof text, WSI_TOKEN_CONNECTION) <= 0 ||
        !strcasestr(text, "upgrade") || !lws_hdr_total_length(wsi, WSI_TOKEN_HOST) ||
        !lws_hdr_total_length(wsi, WSI_TOKEN_KEY))
        return "A WebSocket handshake needs Host, Sec-WebSocket-Key and Connection: Upgrade. "
               "Does a proxy leave one out?";
    int size = lws_hdr_copy(wsi, text, sizeof text, WSI_TOKEN_PROTOCOL);
    if (size < 0) return "Sec-WebSocket-Protocol is too long. A token goes in hello.";
    if (size > 0 && !offers_ours(text, ours))
        return "Sec-WebSocket-Protocol is malformed, or names no subprotocol that Latch knows. "
               "Offer latch, or none.";
    return NULL;
}

void handshake_refuse(int descriptor, const char *status, const char *sentence) {
    char text[4096];
    /* Closing with the request unread would reset the connection, and might lose the answer. */
    recv(descriptor, text, sizeof text, MSG_DONTWAIT);
    text_format(text, sizeof text,
                "HTTP/1.1 %s\r\nContent-Type: text/plain\r\nContent-Length: %zu\r\n"
                "Connection: close\r\n\r\n%s\n",
                status, strlen(sentence) + 1, sentence);
    send(descriptor, text, strlen(text), MSG_DONTWAIT | MSG_NOSIGNAL);
}

void handshake_refuse_http(const struct connection *connection) {
    handshake_refuse(connection->descriptor, "426 Upgrade Required",
                     "This is Latch's game port. Connect to it with a WebSocket.");
}

bool handshake_check(const struct connection *connection, const char *upgrade,
                     const struct lws_protocols *ours) {
    if (strcasecmp(upgrade, "websocket") != 0) {
        handshake_refuse_http(connection);
        return false;
    }
    const char *problem = problem_of(connection->wsi, ours);
    if (problem) handshake_refuse(connection->descriptor, "400 Bad Request", problem);
    return !problem;
}
