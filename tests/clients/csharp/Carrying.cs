/// <summary>Items with a state of their own, on the content of camp.mjs.</summary>
static class Carrying
{
    static JsonValue Give(string item, int count = 1, JsonValue to = null) =>
        new() { { "type", "give" }, { "item", item }, { "count", count }, { "to", to } };

    static JsonValue Section(string id) => new() { { "type", "carried" }, { "section", id } };

    static JsonValue Set(string scope, string name, JsonValue to) =>
        new() { { "type", "adjust" }, { "scope", scope }, { "var", name }, { "to", to } };

    static string Items(IEnumerable<Instance> instances) => string.Join(" ", instances.Select(each => each.Item));

    static Instance Find(LatchPlayer player, string item) => player.Inventory.Instances.First(each => each.Item == item);

    static void Act(LatchPlayer player, params JsonValue[] actions)
    {
        Ask("server", "must", "POST", $"/players/{player.Id}/actions", new JsonValue { { "actions", JsonValue.Array(actions) } });
        Wait(player.Refresh());
    }

    static ObjectHandle StandAt(LatchPlayer player, string id)
    {
        player.Move(new Vec3(player.Room.Objects[id].Pos.X, 0, 2.4f), new Vec3(0, 0, 1));
        Until(() => player.Focus?.Id == id);
        return player.Focus;
    }

    public static void BagsNest()
    {
        var client = Enter(layout: "camp");
        Act(client, Give("coal", 5), Give("pouch"), Give("rucksack"));
        string coal = Find(client, "coal").Id, pouch = Find(client, "pouch").Id, rucksack = Find(client, "rucksack").Id;
        Wait(client.Select(0));
        Equal(coal, client.Held.Id);

        Wait(client.Transfer(coal, Destination.Item(pouch, "quick", 0)));
        Wait(client.Transfer(pouch, Destination.Item(rucksack)));
        Wait(client.Select(0));
        var all = client.Inventory.Instances;
        Equal(null, client.Held);
        Equal("rucksack", Items(all.Outermost()));
        Equal("pouch", Items(all.ContentsOf(rucksack)));
        Equal("pouch coal", Items(all.ContentsOf(rucksack, deep: true)));
        Fails(Reasons.TooDeep, client.Transfer(rucksack, Destination.Item(pouch)));
    }

    public static void VariablesBalancesAndMaxima()
    {
        var client = Enter(layout: "camp");
        Equal((100, null), (client.MaxOf("health"), client.MaxOf("speed")));
        Equal("alarm", string.Join(" ", client.Room.Vars.Keys));
        var log = new Log();
        client.VarsChanged += room => log.Add(room.Vars["alarm"].AsString());

        const long most = (1L << 53) - 1;
        var earn = new JsonValue { { "type", "adjust" }, { "attribute", "credits" }, { "to", most } };
        Act(client, Give("rifle"), Give("meat"), Give("helmet", to: Section("head")), earn,
            Set("player", "kills", 2), Set("room", "alarm", "red"));
        log.Expect("red");
        Wait(client.UseItem(Find(client, "rifle").Id));
        var vars = Find(client, "rifle").Vars;
        Equal((10, false), (vars["wear"].AsLong(), vars.ContainsKey("serial")));
        Equal(true, Find(client, "meat").SpoilsMs > client.ServerNowMs);
        Equal((2, 120), (client.Character.Vars["kills"].AsLong(), client.MaxOf("health")));
        Equal((2, most, 0), (client.Balances.Count, client.Balances["credits"], client.Balance("tokens")));
    }

    public static void TheRoomSeesWhatIsHeldAndWorn()
    {
        var client = Enter(layout: "camp");
        Act(client, Give("flare"), Give("helmet", to: Section("head")));
        var other = Client();
        var room = Wait(other.Join(client.Room.Id));
        Equal(("helmet", null), (Items(room.Appearances[client.Id].Instances), room.HeldBy(client.Id)));

        var log = new Log();
        other.AppearanceChanged += (seen, _) => log.Add(seen.Effects.Keys.Single());
        client.Select(0);
        log.Expect("burning_flare");
        Equal("flare", room.HeldBy(client.Id).Item);
        client.Leave();
        Until(() => !room.Players.ContainsKey(client.Id));
        Equal(false, room.Appearances.ContainsKey(client.Id));
    }

    public static void SectionsContentsAndSolids()
    {
        var client = Enter(layout: "camp");
        Equal("True True False False", string.Join(" ", client.Room.Rules.Sections.Select(each => each.Fill)));
        Act(client, Give("coal", 5));
        var furnace = StandAt(client, "furnace");
        Wait(client.Press());
        Equal("input True, fuel False", string.Join(", ", client.Container.Sections.Select(each => $"{each.Id} {each.Fill}")));
        Wait(client.Transfer(Find(client, "coal").Id, Destination.ContainerSection("fuel")));
        Equal((120, "coal"), (furnace.Object.Vars["heat"].AsLong(), Items(furnace.Object.Contents)));
        Equal(
            "(True, True) (True, False) (False, True)",
            string.Join(" ", client.Room.Solids.TakeLast(3).Select(each => (each.BlocksMovement(), each.BlocksSight()))));
    }

    public static void AHostSeesAllAndNamesItsOrders()
    {
        var host = Host(Options("host"));
        var buyer = host.Player(Unique());
        var room = Wait(buyer.Join(Unique(), new JoinOptions { Layout = "camp" }));
        var log = new Log();
        host.AppearanceChanged += (seen, _) => log.Add(Items(seen.Instances));

        Wait(buyer.Act(new[] { Give("rifle"), Give("helmet", to: Section("head")) }, reference: "order-1"));
        log.Expect("helmet");
        Equal((1234, 7), (room.Vars["code"].AsLong(), Find(buyer, "rifle").Vars["serial"].AsLong()));

        var fuel = new JsonValue { { "type", "container" }, { "section", "fuel" } };
        Wait(host.Act(room.Id, new[] { Give("coal", to: fuel) }, "furnace", reference: "order-2"));
        Until(() => room.Objects["furnace"].Contents.Count > 0);
        Equal(("order-1", "order-2"), (RefOf(Find(buyer, "rifle")), RefOf(room.Objects["furnace"].Contents[0])));

        static string RefOf(Instance instance) =>
            Ask("server", "must", "GET", $"/instances/{instance.Id}/history")["data"].Items[0]["ref"].AsString();
    }
}
