/// <summary>The decoder, and the client behind it, on frames that the test supplies.</summary>
static class Decoding
{
    static byte[] FromHex(JsonValue hex)
    {
        var digits = hex.AsString().Replace(" ", "");
        return Enumerable.Range(0, digits.Length / 2).Select(at => Convert.ToByte(digits.Substring(at * 2, 2), 16)).ToArray();
    }

    static byte[] Binary(string notation) => FromHex(Ask("assemble", notation));

    static (string Text, byte[] Bytes) DataOf(JsonValue frame) =>
        frame["text"].IsNull ? (null, FromHex(frame["hex"])) : (frame["text"].AsString() ?? frame["text"].ToString(), null);

    static List<JsonValue> Read(FrameDecoder decoder, JsonValue frame) =>
        DataOf(frame) is (null, var bytes) ? decoder.Read(bytes) : decoder.Read(DataOf(frame).Text);

    static FrameDecoder DecoderAfter(string name)
    {
        var decoder = new FrameDecoder();
        foreach (var frame in Ask("vectors")["cases"].Items.First(each => each["name"].AsString() == name)["frames"].Items) Read(decoder, frame);
        return decoder;
    }

    static void Same(JsonValue expected, JsonValue actual, object where)
    {
        if (!Ask("sameJson", $"{expected}", $"{actual}").AsBool())
            throw new Exception($"In {where}, expected {expected}, but got {actual}.");
    }

    /// <summary>Ruins a value at every depth, as the most careless game might.</summary>
    static void Scribble(JsonValue value)
    {
        foreach (var item in value.Items) Scribble(item);
        foreach (var (name, inner) in value.ToArray())
        {
            Scribble(inner);
            value.Add(name, "scribbled");
        }
    }

    static (LatchHost, FakeSocket) FakeHost()
    {
        var socket = new FakeSocket();
        var host = new LatchHost(new LatchOptions { Url = "ws://127.0.0.1", Token = "t", OpenSocket = _ => socket });
        socket.Tell("""{"type": "reply", "id": 1, "ok": true, "role": "host"}""");
        host.Connect();
        host.Poll();
        Equal(ConnectionStatus.Online, host.Status);
        return (host, socket);
    }

    public static void TheVectorsDecode()
    {
        var cases = Ask("vectors")["cases"].Items;
        Equal(true, cases.Count > 0);
        foreach (var each in cases)
        {
            var decoder = new FrameDecoder();
            foreach (var frame in each["frames"].Items)
            {
                if (frame["refused"].AsBool())
                {
                    Throws<FormatException>(() => Same("a refusal", JsonValue.Array(Read(decoder, frame)), each["name"]));
                    continue;
                }
                var messages = Read(decoder, frame);
                Same(frame["messages"].Items.Count, messages.Count, each["name"]);
                foreach (var (expected, message) in frame["messages"].Items.Zip(messages, ValueTuple.Create))
                {
                    Same(expected, message, each["name"]);
                    Scribble(message);
                }
            }
        }
    }

    public static void TheVectorsMovesAreWritten()
    {
        foreach (var each in Ask("vectors")["moves"].Items)
        {
            var bytes = new MemoryStream();
            foreach (var move in each["moves"].Items) Equal(true, Moves.Write(new BinaryWriter(bytes), move));
            Equal(BitConverter.ToString(FromHex(each["hex"])), BitConverter.ToString(bytes.ToArray()));
        }
    }

    public static void AHostForgetsWhatItMay()
    {
        static string Inventory(string instances) => $"2 `<0>inventory'<2>,'instances':[{instances}]}}`";
        foreach (var reference in new[] { Inventory("[0,1]"), "3 1 0" })
        {
            var decoder = DecoderAfter("a host's socket");
            decoder.Read(Binary($"{Inventory("{}")} {reference} 2 `<0>left<1><2>,'cause':'leave'}}` 3 2 0"));
            Throws<FormatException>(() => decoder.Read(Binary(reference)));
        }
    }

    public static void NothingIsRepeatedWithoutEnd()
    {
        static string Times(int count, string text, string between = "") => string.Join(between, Enumerable.Repeat(text, count));
        static byte[] Menu(string rows) => Binary($"2 `<0>menu','rows':[{rows}]}}`");
        var decoder = DecoderAfter("the texts");
        decoder.Read(Menu($"{{'verb':'{Times(10_000, "v")}'}}"));
        Equal(200, decoder.Read(Menu(Times(200, "[0,1]", ",")))[0]["rows"].Items.Count);
        Throws<FormatException>(() => decoder.Read(Menu(Times(200, "[0,200]", ","))));

        var frame = Binary($"1 `{{'phrases':['{Times(20_000, "p")}'],'reasons':[]}}` 2 `{{'a':'{Times(20_000, "<0>")}'}}`");
        Throws<FormatException>(() => new FrameDecoder().Read(frame));
    }

    public static void SpoiltFramesAreDecodedOrRefused()
    {
        var (decoded, refused) = (0, 0);
        foreach (var frames in Ask("mutants", 5000).Items)
        {
            var decoder = new FrameDecoder();
            try
            {
                foreach (var frame in frames.Items) Read(decoder, frame);
                decoded++;
            }
            catch (FormatException)
            {
                refused++;
            }

            // Nothing may come out of a poll.
            var (host, socket) = FakeHost();
            foreach (var id in new[] { "ada", "bob", "cy" }) host.Player(id);
            foreach (var frame in frames.Items) socket.Inbox.Enqueue(DataOf(frame));
            host.Poll();
            host.Dispose();
        }
        Equal((true, true), (decoded > 500, refused > 500));
    }

    /// <summary>The runner's proxy has decoded the same frames with the TypeScript client.</summary>
    public static void RealFramesDecodeAsInTypeScript()
    {
        var client = Enter(layout: "heap");
        Wait(Approach(client, "lever_9").Press());
        Wait(client.Join(Unique(), new JoinOptions { Layout = "yard" }));
        Wait(Approach(client, "wire").Press());
        Wait(client.Drop(client.Inventory.Instances[0].Id, count: 2));
        Wait(Approach(client, "locker").Press());
        Wait(client.Transfer(client.Inventory.Instances[0].Id, Destination.Stash(), count: 1));

        var decoder = new FrameDecoder();
        var messages = Ask("frames").Items.SelectMany(frame => Read(decoder, frame)).ToArray();
        foreach (var (expected, message) in Ask("received").Items.Zip(messages, ValueTuple.Create)) Same(expected, message, "a real frame");
        Equal((true, true), (decoder.Compact, messages.Length > 20));
    }

    public static void ALargeRoomComesInManyPages()
    {
        static string Objects(IEnumerable<string> ids, string rest) =>
            $$"""{"type": "objects", "room": "r", "removed": [], "set": [{{string.Join(",", ids.Select(id => $$"""{"id": "{{id}}", {{rest}}}"""))}}]""";
        var (host, socket) = FakeHost();
        socket.Inbox.Enqueue(DataOf(Ask("vectors")["cases"].Items[0]["frames"].Items[0]));
        socket.Tell("""{"type": "room", "room": "r", "handle": 1}""");
        for (var page = 1999; page >= 0; page--)
            socket.Tell(Objects(Enumerable.Range(0, 50).Select(at => $"{at}.{page}"), "\"interactable\": \"rock\"") + (page > 0 ? ", \"more\": true}" : "}"));
        socket.Tell(Objects(new[] { "7.7" }, "\"state\": \"cracked\"") + "}");
        host.Poll();
        var mirror = host.Rooms["r"].Objects;
        Equal((100_000, "rock", "cracked"), (mirror.Count, mirror["7.7"].Interactable, mirror["7.7"].State));
    }

    public static void NewsCostsOnlyThoseWhomItConcerns()
    {
        var (host, socket) = FakeHost();
        var ids = Enumerable.Range(0, 2000).Select(at => $"p{at}").ToArray();
        var (asked, heard) = (0, 0);
        // A player asks its conditions each time that it brings its handles up to date.
        host.Session.Options.Conditions["lit"] = _ => ++asked > 0;
        host.Player("p1").PlayerMoved += (_, _) => heard++;
        var poses = string.Join(",", ids.Select(id => $$"""{"player": "{{id}}"}"""));
        socket.Tell("""{"type": "room", "room": "r"}""", $$"""{"type": "players", "room": "r", "joined": [{{poses}}]}""");
        foreach (var id in ids)
        {
            socket.Tell(
                $$"""{"type": "objects", "room": "r", "set": [{"id": "{{host.Player(id).Id}}", "interactable": "rock"}]}""",
                $$"""{"type": "view", "room": "r", "for_player": "{{id}}", "near": [{"object": "{{id}}", "rows": [{"client": ["lit"]}]}]}""");
        }
        host.Poll();
        host.Player("p2").PlayerMoved += (_, _) => heard++;

        asked = 0;
        socket.Tell(
            $$"""{"type": "poses", "room": "r", "poses": [{{poses}}]}""",
            """{"type": "objects", "room": "r", "set": [{"id": "p5", "interactable": "rock", "state": "cracked"}]}""");
        host.Poll();
        Equal((4000, 1, "cracked"), (heard, asked, host.Player("p5").Handle("p5").State));
    }
}
