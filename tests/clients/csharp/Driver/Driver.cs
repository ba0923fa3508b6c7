using System.Collections.Concurrent;
using System.Net.Sockets;

/// <summary>Lets the scenario runner drive the library. See clients/scenarios/README.md.</summary>
sealed class Driver
{
    sealed class Client
    {
        public LatchEndpoint Endpoint;
        public Action Poll, Disconnect;
        public readonly Dictionary<string, bool> Answers = new();
        public readonly HashSet<LatchPlayer> Heard = new();
    }

    readonly Dictionary<string, Client> clients = new();
    readonly StreamWriter output;

    Driver(Stream stream) => output = new StreamWriter(stream);

    public static void Run(int port)
    {
        using var runner = new TcpClient("127.0.0.1", port) { NoDelay = true };
        var driver = new Driver(runner.GetStream());
        var lines = new BlockingCollection<string>();
        new Thread(() =>
        {
            for (var input = new StreamReader(runner.GetStream()); input.ReadLine() is string line;) lines.Add(line);
            lines.CompleteAdding();
        }) { IsBackground = true }.Start();

        while (!lines.IsCompleted)
        {
            for (var waitMs = 2; lines.TryTake(out var line, waitMs); waitMs = 0) driver.Obey(JsonValue.Parse(line));
            foreach (var client in driver.clients.Values) client.Poll();
            driver.output.Flush();
        }
    }

    void Obey(JsonValue command)
    {
        var name = command["client"].AsString();
        switch (command["do"].AsString())
        {
            case "create":
                clients[name] = Create(command);
                break;
            case "call":
                Methods.Call(Addressee(command), command["method"].AsString(), command["args"], clients[name].Answers, Answer);
                return;
            case "dump":
                // A change that a call made outside a poll raises its events in the next.
                clients[name].Poll();
                Answer("value", Mirrors.Of(Addressee(command)));
                return;
            case "stall":
                Thread.Sleep((int)command["ms"].AsLong());
                break;
            case "destroy":
                clients[name].Disconnect();
                clients.Remove(name);
                break;
            default:
                throw new NotSupportedException($"{command}");
        }
        Answer("value", null);

        void Answer(string field, JsonValue content) => output.WriteLine(new JsonValue { { "id", command["id"] }, { field, content } });
    }

    Client Create(JsonValue command)
    {
        var given = command["options"];
        var client = new Client();
        var options = new LatchOptions
        {
            Url = given["url"].AsString(),
            Token = given["token"].AsString(),
            Guest = given["guest"].AsString(),
            LinkGuest = given["link_guest"].AsString(),
            SavedContent = given["saved_content"].AsString(),
            Wire = given["wire"].AsString() == "json" ? WireFormat.Json : WireFormat.Compact,
            RequestTimeoutMs = (int)given["request_timeout_ms"].AsLong(),
            ReconnectMinMs = (int)given["reconnect_min_ms"].AsLong(),
            ReconnectMaxMs = (int)given["reconnect_max_ms"].AsLong(),
        };
        options.SilenceMs = given["silence_ms"].AsInt() ?? options.SilenceMs;
        options.MoveIntervalMs = given["move_interval_ms"].AsInt() ?? options.MoveIntervalMs;
        foreach (var (condition, answer) in given["conditions"])
        {
            client.Answers[condition] = answer.AsBool();
            options.Conditions[condition] = _ => client.Answers[condition];
        }
        if (command["role"].AsString() == "host")
        {
            var host = new LatchHost(options);
            (client.Endpoint, client.Poll, client.Disconnect) = (host, host.Poll, host.Disconnect);
        }
        else
        {
            var player = new LatchClient(options);
            (client.Endpoint, client.Poll, client.Disconnect) = (player, player.Poll, player.Disconnect);
        }
        Listen(client.Endpoint, command);
        return client;
    }

    LatchEndpoint Addressee(JsonValue command)
    {
        var client = clients[command["client"].AsString()];
        if (command["player"].AsString() is not string id) return client.Endpoint;
        var player = ((LatchHost)client.Endpoint).Player(id);
        if (client.Heard.Add(player)) Listen(player, command);
        return player;
    }

    void Listen(LatchEndpoint endpoint, JsonValue address) => Events.Listen(endpoint, parts => output.WriteLine(
        new JsonValue { { "client", address["client"] }, { "player", address["player"] }, { "event", JsonValue.Array(parts) } }));
}
