/// <summary>What the shared scenarios cannot ask of wires, range and kept content.</summary>
static class Wires
{
    /// <summary>A game's own socket, written before there were binary frames.</summary>
    sealed class TextSocket(ISocket inner) : ISocket
    {
        public string Failure => inner.Failure;
        public void Send(string text) => inner.Send(text);
        public bool TryReceive(out string text) => inner.TryReceive(out text);
        public void Dispose() => inner.Dispose();
    }

    static void Reconnect(LatchClient client)
    {
        var hellos = Sent("hello").Count;
        Ask("proxy", "reset");
        Wait(client.Refresh());
        Equal(hellos + 1, Sent("hello").Count);
    }

    public static void ASocketForTextOnlyGetsJson()
    {
        var options = Options();
        var open = options.OpenSocket;
        options.OpenSocket = url => new TextSocket(open(url));
        var client = Enter(options);
        Wait(Approach(client, "wire").Press());
        Equal(("10 wire", true), (Carried(client), Sent("hello")[0]["wire"].IsNull));
    }

    public static void OneBadMoveCostsNoOtherPlayerTheirs()
    {
        var options = Options("host");
        options.Url = Ask("urls")["game"].AsString();
        var host = Host(options);
        var players = Enumerable.Range(0, 4).Select(_ => host.Player(Unique())).ToArray();
        var log = new Log();
        foreach (var player in players)
        {
            Wait(player.Join(Unique(), new JoinOptions { Layout = "yard" }));
            player.Refused += error => log.Add($"{Array.IndexOf(players, player)} {error.Reason}");
        }
        foreach (var (player, x) in players.Zip(new[] { 10, float.NaN, 1e7f, 10 }, ValueTuple.Create)) player.Move(new Vec3(x, 0, 0), new Vec3(0, 0, 1));
        log.Expect("1 bad_request", "2 bad_request");
        Until(() => players[0].Focus?.Id == "door" && players[3].Focus?.Id == "door");
    }

    public static void AMalformedViewCostsOnlyItsOwnSocket()
    {
        var client = Enter();
        var log = new Log();
        client.StatusChanged += (status, _) => log.Add(status);
        Ask("proxy", "inject", JsonValue.Parse($$"""{"type": "view", "room": "{{client.Room.Id}}", "near": [{"object": "door"}, {}]}"""));
        log.Expect("Reconnecting", "Online");
        Approach(client, "door");
    }

    public static void TheShorterEventsHearOfRangeToo()
    {
        var client = Enter(layout: "field");
        var other = Client();
        var log = new Log();
        client.PlayerJoined += (player, _) => log.Add($"+{player.Id}");
        client.PlayerLeft += (player, _) => log.Add($"-{player.Id}");
        Wait(other.Join(client.Room.Id));
        log.Expect($"+{other.Id}");
        other.Move(new Vec3(-100, 0, 0));
        log.Expect($"-{other.Id}");

        client.ObjectChanged += (thing, _) => log.Add($"+{thing.Id}");
        client.ObjectRemoved += (thing, _) => log.Add($"-{thing.Id}");
        client.ObjectRemovedWithCause += (_, _, cause) => log.Add(cause);
        client.Move(new Vec3(100, 0, 0));
        log.Expect("-home", "out_of_range", "+away");
    }

    static string LastContent()
    {
        var content = Ask("received").Items.Last(message => message["type"].AsString() == "content");
        return content["full"].AsBool() ? "full" : string.Join(" ", content["items"].Items.Select(item => item["id"].AsString()));
    }

    public static void ContentIsKeptAcrossSocketsAndRuns()
    {
        var first = Enter();
        Reconnect(first);
        Equal("", LastContent());
        first.Content.Items["pry_bar"].Json.Add("name", "Scribbled");
        var saved = first.ExportContent();
        first.Disconnect();

        var pack = Ask("server", "must", "GET", "/content");
        var name = Unique();
        pack["items"].Items.First(item => item["id"].AsString() == "lamp").Add("name", name);
        Ask("server", "must", "PUT", "/content", pack);

        var tooLong = saved.Replace("\"digest\":\"", "\"digest\":\"" + new string('d', 64));
        foreach (var (text, told) in new[] { (saved, "lamp"), (saved[..^9], "full"), (tooLong, "full"), ("", "full") })
        {
            var options = Options();
            options.SavedContent = text;
            var client = Client(options);
            Wait(client.Connect());
            var items = client.Content.Items;
            Equal((told, first.Content.Items.Count, name, "Pry bar"), (LastContent(), items.Count, items["lamp"].Name, items["pry_bar"].Name));
        }
    }
}
