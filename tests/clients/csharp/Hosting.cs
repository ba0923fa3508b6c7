static class Hosting
{
    static JsonValue[] Give(string item) => new[] { new JsonValue { { "type", "give" }, { "item", item } } };

    public static void ManyPlayersOverOneSocket()
    {
        var host = Host(Options("host"));
        string shared = Unique(), other = Unique();
        var players = new[] { shared, shared, other }.Select(room =>
        {
            var player = host.Player(Unique());
            Wait(player.Join(room, new JoinOptions { Layout = "yard" }));
            return player;
        }).ToArray();
        var log = new Log();
        host.ObjectRemoved += (gone, _) => log.Add(gone.Id);

        Wait(players[0].Interact("wire", "pick_up", new PressOptions { Validation = Validations.NoGeometry }));
        Ask("proxy", "resetAfter", "act");
        Wait(players[2].Act(Give("lamp")));
        Equal("10 wire;;1 lamp", string.Join(";", players.Select(Carried)));
        log.Expect("wire");

        foreach (var player in players) player.Move(new Vec3(50, 0, 0));
        Until(() => players.All(player => player.Focus?.Id == "hatch"));
        Equal(1, Sent("move").Select(move => move["frame"].AsLong()).Distinct().Count());

        players[0].Press();
        players[1].Press();
        Until(() => players.Take(2).All(player => player.Focus?.Id == "pump"));
        Equal((players[0].Room, 2), (players[1].Room, host.Rooms.Count));

        Ask("proxy", "resetAfter", "act");
        var open = new JsonValue { { "type", "set_state" }, { "state", "open" } };
        Fails(LatchException.Disconnected, host.Act(other, new[] { open }, "door"));
        Until(() => players[2].Room.Objects.GetValueOrDefault("door")?.State == "open");
        Wait(host.Remove(players[2].Id));
        Equal(1, host.Rooms.Count);
    }
}
