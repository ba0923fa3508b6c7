/* `latch serve`: puts the layers together, and takes them apart in the opposite order. */
#include "admin/admin.h"
#include "app/loop.h"
#include "base/assets.h"
#include "base/log.h"
#include "cli/cli.h"
#include "editing/edit.h"
#include "gateway/gateway.h"
#include "script/script.h"

#include <sodium.h>

static const struct example {
    const char *name; /* Also that of the layout and the room where players start. */
    const char *pack;
} examples[] = {
    [EXAMPLE_STATION] = {"station", "schema/examples/station.json"},
    [EXAMPLE_OUTPOST] = {"outpost", "schema/examples/outpost.json"},
};

enum { SECRET_BYTES_ADVISED = 32, ERROR_SIZE = 512 };
/* A commit costs far more than a change in it, and a fast disk would take one for each change. */
enum { COMMIT_GAP_MS = 12 };

static const struct compiler_config compiler_config = {.check_script = script_check};

struct server {
    const struct settings *settings;
    struct sockaddr_storage game_address, admin_address;
    char *admin_key, *token_secret, *previous_token_secret, *provider_secret;
    struct token_secrets secrets;

    struct serve_node node;
    struct store *store;
    struct records access;
    struct catalogue *catalogue;   /* The app's, once that starts. */
    const struct example *example; /* Or NULL. */
    bool seeded;

    uv_loop_t uv;
    uv_signal_t signals[2];
    struct app_loop *loop;
    struct app *app;
    struct logins *logins;
    struct gateway *gateway;
    struct admin_options admin_options;
    struct admin *admin;
    struct webhook_options webhook_options;
    struct webhook *webhook; /* Or NULL. */
    bool stop_asked;
    int steps_left; /* Of the shutdown's present stage. */
};

static void warn_if_short(const char *variable, const char *secret) {
    if (secret && strlen(secret) < SECRET_BYTES_ADVISED)
        log_line(LOG_WARN, "weak_secret",
                 "%s is short enough to guess. Use `openssl rand -hex 32`.", variable);
}

static bool secrets_differ(const struct server *server) {
    const char *provider = server->provider_secret;
    return !provider ||
           !(text_equal(provider, server->token_secret) ||
             text_equal(provider, server->previous_token_secret)) ||
           cli_error("LATCH_TOKEN_PROVIDER_SECRET must differ from Latch's own token secrets, "
                     "which can make a host.");
}

static bool read_secrets(struct server *server) {
    return secret_read("LATCH_ADMIN_KEY", &server->admin_key) &&
           secret_read("LATCH_TOKEN_SECRET", &server->token_secret) &&
           secret_read("LATCH_TOKEN_SECRET_PREVIOUS", &server->previous_token_secret) &&
           secret_read("LATCH_TOKEN_PROVIDER_SECRET", &server->provider_secret) &&
           secrets_differ(server);
}

static bool open_logins(struct server *server) {
    char error[ERROR_SIZE];
    struct login_options options = server->settings->logins;
    options.hello_ms = server->settings->limits.hello_ms;
    options.provider.secret = server->provider_secret;
    server->logins = logins_open(&options, error, sizeof error);
    return server->logins || cli_error("%s", error);
}

/* Before the store is opened: that may upgrade it, and then the last version cannot be started in
 * place of one that has a mistake in its flags. */
static bool check_settings(struct server *server) {
    const struct settings *settings = server->settings;
    if (settings->store.database && settings->backup_every_ms)
        return cli_error("Leave out --backup-every. " POSTGRES_HAS_BACKUPS);
    return endpoint_resolve(&settings->game, &server->game_address) &&
           endpoint_resolve(&settings->admin, &server->admin_address) &&
           webhook_flags_read(&settings->webhook, &server->webhook_options) &&
           read_secrets(server) && open_logins(server);
}

/* If none was given, the token secret is in the data folder, which is now ours. */
static bool complete_secrets(struct server *server) {
    const char *data = server->settings->data;
    if (!server->token_secret && !token_secret_read(data, &server->token_secret)) return false;
    if (!server->token_secret && !token_secret_make(data, &server->token_secret)) return false;
    warn_if_short("LATCH_ADMIN_KEY", server->admin_key);
    warn_if_short("LATCH_TOKEN_SECRET", server->token_secret);
    warn_if_short("LATCH_TOKEN_PROVIDER_SECRET", server->provider_secret);
    server->secrets = (struct token_secrets){server->token_secret, server->previous_token_secret,
                                             server->settings->logins.provider.audience};
    return secrets_differ(server);
}

static bool open_store(struct server *server) {
    char error[ERROR_SIZE];
    struct store_options options = server->settings->store;
    if (options.database) {
        if (!serve_node_open(&server->node, server->settings, server->token_secret,
                             server->previous_token_secret))
            return false;
        options.peer = peers_address(server->node.peers);
    }
    options.token_secret = server->token_secret;
    options.previous_token_secret = server->previous_token_secret;
    server->store = store_open(&options, error, sizeof error);
    if (!server->store) return cli_error("%s", error);
    return store_load_access(server->store, &server->access) ||
           cli_error("%s", store_error(server->store));
}

static bool open_webhook(struct server *server) {
    if (!server->webhook_options.url) return true;
    char error[ERROR_SIZE];
    server->webhook = webhook_open(&server->webhook_options, server->store,
                                   &server->settings->store, error, sizeof error);
    return server->webhook || cli_error("%s", error);
}

static bool load_content(struct server *server) {
    struct problems problems = {0};
    const char *first_pack = server->example ? asset_find(server->example->pack)->bytes : NULL;
    server->catalogue = content_load(server->store, first_pack, cli_now_ms(), &compiler_config,
                                     &server->seeded, &problems);
    EACH(const struct problem, problem, problems.kept)
        cli_error("Cannot load the content: %s%s%s", problem->path, *problem->path ? ": " : "",
                  problem->message);
    problems_free(&problems);
    return server->catalogue;
}

static const struct example *choose_example(const struct settings *settings) {
    if (settings->example != EXAMPLE_NOT_GIVEN) return &examples[settings->example];
    return settings->demo ? &examples[EXAMPLE_STATION] : NULL;
}

/* An example never replaces content. --demo serves what it finds, since `make run` must go on
 * working for one who has made a game of their own. */
static bool holds_asked_example(struct server *server) {
    if (server->settings->example == EXAMPLE_NOT_GIVEN) return true;
    const char *name = server->example->name, *data = server->settings->data;
    EACH(const struct definition *const, layout, server->catalogue->definitions[COLLECTION_LAYOUTS])
        if (text_equal((*layout)->id, name) && !(*layout)->archived) return true;
    catalogue_free(server->catalogue);
    if (server->settings->store.database)
        return cli_error("The database holds another game, which is left as it is. Give the "
                         "example a database of its own.");
    return cli_error("%s holds another game, which is left as it is. Give the example a folder of "
                     "its own: latch serve --example %s --data %s/%s",
                     data, name, data, name);
}

static void await_saving(struct server *server) {
    uint64_t round = app_pending_round(server->app);
    while (app_saved_round(server->app) < round) uv_run(&server->uv, UV_RUN_ONCE);
}

struct demo_client {
    struct client client;
    bool answered, made;
};

static void demo_answered(struct client *client, const struct command *command,
                          const struct result *result) {
    struct demo_client *demo = CONTAINER_OF(client, struct demo_client, client);
    demo->answered = true;
    demo->made = !result->refusal.reason ||
                 cli_error("Cannot make the room %s: %s", command->room, result->refusal.message);
}

/* Only a node that was started with no example can have looked for the room so soon. */
static void demo_elsewhere(struct client *client, const struct command *command, int64_t node) {
    struct demo_client *demo = CONTAINER_OF(client, struct demo_client, client);
    demo->answered = demo->made = true;
    log_line(LOG_WARN, "example_room_skipped", "Node %lld has the id %s, so that room was not made",
             (long long)node, command->room);
}

/* Saved before the ports open, so that it is there on the next start even if they fail to. */
static bool make_demo_room(struct server *server) {
    static const struct client_calls calls = {.reply = demo_answered, .elsewhere = demo_elsewhere};
    struct demo_client demo = {.client = {.calls = &calls, .kind = CLIENT_ADMIN}};
    const char *name = server->example->name;
    app_submit(server->app, &demo.client,
               &(struct command){
                   .type = COMMAND_CREATE_ROOM, .room = name, .layout = name, .actor = "demo"});
    while (!demo.answered) uv_run(&server->uv, UV_RUN_ONCE);
    app_release(server->app, LEASE_JOB, shared_job_names[JOB_CONTENT]);
    await_saving(server);
    app_disconnect(server->app, &demo.client);
    return demo.made;
}

static struct gateway_stats read_gateway_stats(void *gateway) {
    return gateway_stats(gateway);
}

static bool open_ports(struct server *server) {
    const struct settings *settings = server->settings;
    char error[ERROR_SIZE];
    struct gateway_options game = {.address = server->game_address,
                                   .guests = settings->guests || server->example,
                                   .secrets = server->secrets,
                                   .logins = server->logins,
                                   .trusted_proxies = settings->trusted_proxies,
                                   .limits = settings->limits,
                                   .peers = server->node.peers};
    server->gateway = gateway_start(&server->uv, server->app, &game, error, sizeof error);
    if (!server->gateway) return cli_error("%s", error);

    server->admin_options =
        (struct admin_options){.address = (const struct sockaddr *)&server->admin_address,
                               .access = &server->access,
                               .admin_key = server->admin_key,
                               .token_secrets = &server->secrets,
                               .compiler_config = &compiler_config,
                               .public_url = settings->public_url,
                               .game_url = settings->game_url,
                               .game_port = gateway_port(server->gateway),
                               .guests = game.guests,
                               .trusted_proxies = settings->trusted_proxies,
                               .webhook = server->webhook,
                               .peers = server->node.peers,
                               .gateway_stats = read_gateway_stats,
                               .context = server->gateway};
    server->admin =
        admin_start(&server->uv, server->app, &server->admin_options, error, sizeof error);
    return server->admin || cli_error("%s", error);
}

/* On standard output, since the setup link is a secret and logs are passed around. */
static void announce(struct server *server) {
    const struct settings *settings = server->settings;
    char game[ENDPOINT_TEXT_SIZE], admin[ENDPOINT_TEXT_SIZE], link[1024];
    endpoint_format(settings->game.host, gateway_port(server->gateway), game);
    endpoint_format(settings->admin.host, admin_port(server->admin), admin);
    log_line(LOG_INFO, "started",
             "Latch " LATCH_VERSION " with data in %s, at content revision %lld",
             settings->store.database ? "PostgreSQL" : settings->data,
             (long long)app_catalogue(server->app)->revision);
    bool needs_setup = admin_setup_link(server->admin, link, sizeof link);
    if (needs_setup) await_saving(server); /* Or the link would not yet work on other nodes. */
    printf("listening game=%s admin=%s\n", game, admin);

    char home[ENDPOINT_TEXT_SIZE + 8] = "http://";
    endpoint_format(endpoint_reachable(&settings->admin).host, admin_port(server->admin),
                    home + strlen(home));
    const char *url = settings->public_url ? settings->public_url : home;
    if (needs_setup)
        printf("Set up the admin: %s\n", link);
    else
        printf("Open the admin:   %s\n", url);
    const char *slash = url[strlen(url) - 1] == '/' ? "" : "/";
    if (settings->example != EXAMPLE_NOT_GIVEN) {
        printf("Play the example: %s%splay?layout=%s\n", url, slash, server->example->name);
    } else if (settings->demo) {
        printf("Play the demo:    %s%splay\n", url, slash);
        printf("For shops, trade and raids, stop this and run: latch serve --example outpost "
               "--data %s/outpost\n",
               settings->data);
    }
    fflush(stdout);
}

static void ask_to_stop(uv_signal_t *signal, int number) {
    struct server *server = signal->data;
    if (server->stop_asked) return;
    log_line(LOG_INFO, "stopping", "On %s", number == SIGINT ? "SIGINT" : "SIGTERM");
    if (server->node.peers) serve_node_limit_stopping();
    server->stop_asked = true;
    uv_stop(&server->uv);
}

/* Supervisors and terminals often signal twice, so they are caught until the very end. */
static void catch_signals(struct server *server) {
    static const int numbers[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uv_signal_init(&server->uv, &server->signals[i]);
        server->signals[i].data = server;
        uv_signal_start(&server->signals[i], ask_to_stop, numbers[i]);
    }
    signal(SIGPIPE, SIG_IGN);
}

static void release_signals(struct server *server) {
    for (size_t i = 0; i < COUNT_OF(server->signals); i++) {
        int number = server->signals[i].signum;
        uv_close((uv_handle_t *)&server->signals[i], NULL);
        signal(number, SIG_IGN);
    }
}

static void step_done(void *context) {
    struct server *server = context;
    server->steps_left--;
    uv_stop(&server->uv);
}

static void finish_steps(struct server *server) {
    while (server->steps_left) uv_run(&server->uv, UV_RUN_DEFAULT);
}

/* The ports go first, while the app still turns and can save what their clients are owed. */
static void shut_down(struct server *server) {
    app_wind_down(server->app);
    server->steps_left = (server->gateway != NULL) + (server->admin != NULL);
    logins_stop(server->logins);
    if (server->gateway) gateway_stop(server->gateway, step_done, server);
    if (server->admin) admin_stop(server->admin, step_done, server);
    finish_steps(server);

    server->steps_left = 1;
    app_loop_wind_down(server->loop, step_done, server);
    finish_steps(server);

    if (server->node.peers) peers_stop(server->node.peers);
    app_loop_close(server->loop);
    release_signals(server);
    while (uv_run(&server->uv, UV_RUN_DEFAULT)) continue;
    if (server->gateway) gateway_free(server->gateway);
}

static bool run_loop(struct server *server) {
    const struct settings *settings = server->settings;
    struct app_config config = {.store = server->store,
                                .store_options = &settings->store,
                                .catalogue = server->catalogue,
                                .scripts = script_engine_create(),
                                .tick_hz = (int)settings->tick_hz,
                                .rooms_per_player = (int)settings->rooms_per_player,
                                .idle_ms = settings->idle_ms,
                                .commit_gap_ms = COMMIT_GAP_MS,
                                .retention = settings->retention};
    randombytes_buf(&config.seed, sizeof config.seed);
    unsigned char draw_key[HASH_KEY_SIZE / 2];
    randombytes_buf(draw_key, sizeof draw_key);
    sodium_bin2hex(config.draw_key, sizeof config.draw_key, draw_key, sizeof draw_key);
    if (uv_loop_init(&server->uv) != 0) abort();
    catch_signals(server);
    server->loop = app_loop_start(&server->uv, &config);
    server->app = app_loop_app(server->loop);
    if (server->node.peers) serve_node_start(&server->node, &server->uv, server->app);
    logins_start(server->logins, &server->uv, server->app, &server->secrets);

    /* The admin port asks the other nodes, so it must know of them. */
    while (app_node(server->app) && !app_nodes(server->app).count) uv_run(&server->uv, UV_RUN_ONCE);

    struct backup_schedule backups;
    bool started = (!server->seeded || make_demo_room(server)) && open_ports(server);
    if (started) {
        if (!settings->store.database) token_secret_retire(settings->data, &server->secrets);
        announce(server);
        backup_schedule_start(&backups, &server->uv, server->app, settings->backup_every_ms);
        if (server->webhook) webhook_start(server->webhook, &server->uv, server->app);
        while (!server->stop_asked) uv_run(&server->uv, UV_RUN_DEFAULT);
        if (server->node.peers) serve_node_leave(&server->node, &server->uv, server->gateway);
        if (server->webhook) webhook_stop(server->webhook);
        backup_schedule_stop(&backups);
    }
    shut_down(server);
    uv_loop_close(&server->uv);
    script_engine_destroy(config.scripts);
    return started;
}

bool cli_serve(const struct settings *settings) {
    log_configure((enum log_level)settings->log_level, (enum log_format)settings->log_format);
    cli_errors_to_log();

    struct server server = {.settings = settings, .example = choose_example(settings)};
    bool served = check_settings(&server) && open_store(&server) && open_webhook(&server) &&
                  complete_secrets(&server) && load_content(&server) &&
                  holds_asked_example(&server) && run_loop(&server);
    logins_free(server.logins);
    webhook_free(server.webhook);
    store_close(server.store);
    peers_free(server.node.peers);
    records_free(&server.access);
    free(server.admin_key);
    free(server.token_secret);
    free(server.previous_token_secret);
    free(server.provider_secret);
    if (served) log_line(LOG_INFO, "stopped", "Everything is saved");
    return served;
}
