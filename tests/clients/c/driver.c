/* The runner's connection, and its commands. */
#include "driver.h"

#include <arpa/inet.h>
#include <assert.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LINE_BYTES_MAX = 16 << 20 };

static int runner;
static struct endpoint *endpoints;

int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void send_line(cJSON *line) {
    char *text = cJSON_PrintUnformatted(line);
    size_t size = strlen(text);
    text[size] = '\n';
    send(runner, text, size + 1, MSG_NOSIGNAL);
    free(text);
    cJSON_Delete(line);
}

void answer(const char *id, const char *kind, cJSON *value) {
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "id", id);
    if (value) cJSON_AddItemToObject(line, kind, value);
    send_line(line);
}

static enum latch_answer ask(void *user, const char *name, const struct latch_handle *handle) {
    (void)handle;
    const cJSON *known = member(((struct endpoint *)user)->conditions, name);
    return !known ? LATCH_UNKNOWN : cJSON_IsTrue(known) ? LATCH_YES : LATCH_NO;
}

static void create(const cJSON *command) {
    const cJSON *given = member(command, "options");
    struct endpoint *endpoint = calloc(1, sizeof *endpoint);
    snprintf(endpoint->name, sizeof endpoint->name, "%s", text_in(command, "client"));
    endpoint->host = strcmp(text_in(command, "role"), "host") == 0;
    endpoint->conditions = cJSON_Duplicate(member(given, "conditions"), true);
    struct latch_options options = {
        .url = text_in(given, "url"),
        .token = text_in(given, "token"),
        .guest = text_in(given, "guest"),
        .link_guest = text_in(given, "link_guest"),
        .saved_content = text_in(given, "saved_content"),
        .host = endpoint->host,
        .json_only = strcmp(text_in(given, "wire"), "json") == 0,
        .socket = socket_for(endpoint),
        .on_event = report_event,
        .condition = ask,
        .user = endpoint,
        .move_interval_ms = number_in(given, "move_interval_ms", 0),
        .request_timeout_ms = number_in(given, "request_timeout_ms", 0),
        .silence_ms = number_in(given, "silence_ms", 0),
        .reconnect_min_ms = number_in(given, "reconnect_min_ms", 0),
        .reconnect_max_ms = number_in(given, "reconnect_max_ms", 0),
    };
    endpoint->client = latch_create(&options, NULL);
    assert(endpoint->client);
    endpoint->next = endpoints;
    endpoints = endpoint;
}

static void destroy(struct endpoint **link) {
    struct endpoint *endpoint = *link;
    *link = endpoint->next;
    /* So that what waits is answered. */
    latch_disconnect(endpoint->client);
    latch_tick(endpoint->client, now_ms());
    latch_destroy(endpoint->client);
    cJSON_Delete(endpoint->conditions);
    free(endpoint);
}

static void run_for_client(const cJSON *command, const char *verb, const char *id) {
    struct endpoint **link = &endpoints;
    while (*link && strcmp((*link)->name, text_in(command, "client")) != 0) link = &(*link)->next;
    struct endpoint *endpoint = *link;
    assert(endpoint);
    struct latch_player *player =
        endpoint->host ? latch_hosted_player(endpoint->client, text_in(command, "player"))
                       : latch_own_player(endpoint->client);
    if (player) latch_listen(player, true);
    if (strcmp(verb, "call") == 0) {
        call_method(endpoint, player, command);
    } else if (strcmp(verb, "dump") == 0) {
        latch_tick(endpoint->client, now_ms());
        answer(id, "value", dump(endpoint, player));
    } else {
        destroy(link);
        answer(id, "value", NULL);
    }
}

static void run(const cJSON *command) {
    const char *verb = text_in(command, "do"), *id = text_in(command, "id");
    if (strcmp(verb, "create") == 0) {
        create(command);
        answer(id, "value", NULL);
    } else if (strcmp(verb, "stall") == 0) {
        usleep(number_in(command, "ms", 0) * 1000);
        answer(id, "value", NULL);
    } else {
        run_for_client(command, verb, id);
    }
}

/* False once the runner has gone. */
static bool read_commands(void) {
    static char text[LINE_BYTES_MAX];
    static size_t size;
    ssize_t got = recv(runner, text + size, sizeof text - size, MSG_DONTWAIT);
    if (got <= 0) return got < 0 && errno == EAGAIN;
    size += got;
    for (const char *end; (end = memchr(text, '\n', size));) {
        cJSON *command = cJSON_ParseWithLength(text, end - text);
        run(command);
        cJSON_Delete(command);
        size -= end + 1 - text;
        memmove(text, end + 1, size);
    }
    return true;
}

int main(int count, char **arguments) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(strtol(arguments[count - 1], NULL, 10)),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    runner = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(runner, (struct sockaddr *)&address, sizeof address) != 0) return EXIT_FAILURE;
    setsockopt(runner, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    sockets_start();
    while (read_commands()) {
        for (struct endpoint *each = endpoints; each; each = each->next)
            latch_tick(each->client, now_ms());
        sockets_serve();
    }
    while (endpoints) destroy(&endpoints);
    sockets_stop();
    return EXIT_SUCCESS;
}
