/// <summary>Players who deal with one another, on the content of market.mjs.</summary>
static class Dealing
{
    const int Many = 400;

    static JsonValue Give(string item, int count = 1, JsonValue to = null) =>
        new() { { "type", "give" }, { "item", item }, { "count", count }, { "to", to } };

    static string Find(LatchPlayer player, string item) => player.Inventory.Instances.First(each => each.Item == item).Id;

    static string Listed(ServerMenu menu) => string.Join(" ", menu.Rows.Select(row => row.Option));

    static PressOptions With(string name, JsonValue answer) => new() { Params = new JsonValue { { name, answer } } };

    static void Act(LatchPlayer player, params JsonValue[] actions)
    {
        Ask("server", "must", "POST", $"/players/{player.Id}/actions", new JsonValue { { "actions", JsonValue.Array(actions) } });
        Wait(player.Refresh());
    }

    static ObjectHandle Face(LatchPlayer a, LatchPlayer b)
    {
        b.Move(new Vec3(0, 0, 1), new Vec3(0, 0, -1));
        Wait(b.Refresh());
        Until(() => a.Room.ObjectOf(b.Id)?.Pos.Z == 1 && a.Focus?.Object.Player == b.Id);
        return a.Focus;
    }

    /// <summary>Only the first is behind the proxy.</summary>
    static (LatchClient, LatchClient, ObjectHandle) Pair()
    {
        var a = Enter(layout: "market");
        var direct = Options();
        direct.Url = Ask("urls")["game"].AsString();
        var b = Client(direct);
        Wait(b.Join(a.Room.Id));
        return (a, b, Face(a, b));
    }

    static void Agree(LatchPlayer a, LatchPlayer b) => Until(() => a.Trade != null && a.Trade.Version == b.Trade?.Version);

    public static void AMenuFollowsTheWalletAndSaysWhyItClosed()
    {
        var bold = false;
        var options = Options();
        options.Conditions["bold"] = _ => bold;
        var client = Enter(options, "market");
        client.Move(new Vec3(-8, 0, 0));
        Until(() => client.Handle("stall")?.HasMenu == true);
        var menu = Wait(client.Handle("stall").OpenMenu());
        Equal(("rope net", "credits"), (Listed(menu), menu.Rows[0].Takes[0].Attribute));
        bold = true;
        client.Update();
        Equal("rope net haggle", Listed(client.Menu));

        Fails(Reasons.BadRequest, client.PressMenuRow(menu.Rows[0]));
        Wait(client.Interact("stall", "rope", With("n", 3)));
        Until(() => !client.Menu.Rows[1].Usable);

        var log = new Log();
        client.MenuChanged += (now, cause) =>
        {
            if (now == null) log.Add(cause);
        };
        Ask("proxy", "resetAfter", "interact");
        Wait(client.PressMenuRow(menu.Rows[0], With("n", 2)));
        Equal(("5 rope", 10), (Carried(client), client.Balance("credits")));
        Fails(Reasons.NoOption, client.PressMenuRow(menu.Rows[0]));

        client.Move(new Vec3(-4, 0, 0));
        Equal(Many, Wait(client.OpenMenu("catalogue")).Rows.Count);
        Wait(client.CloseOnly("menu"));
        Wait(client.OpenMenu());
        Wait(client.Leave());
        log.Expect("disconnected", "close", "left");
    }

    public static void OwnOptionsItemsAndChoicesTakeParams()
    {
        var client = Enter(layout: "market");
        Act(client, Give("rope", 2), Give("purse"));
        var knot = Wait(client.Interact(null, "knot", new PressOptions { Input = Inputs.Menu }));
        Equal((Outcomes.Completed, null), (Wait(knot.Finished).Outcome, knot.Object));

        Equal(null, Wait(client.PressItem(Find(client, "purse"), new ItemOptions { Params = new JsonValue { { "n", 7 } } })));
        Equal((27, null), (client.Balance("credits"), client.Use));

        Wait(Approach(client, "elder").Press());
        Wait(client.ChooseWith("swear", new JsonValue { { "motto", "Onward" } }));
        Equal("Onward", client.Character.Vars["motto"].AsString());
    }

    public static void AnItemsHoldIsAUse()
    {
        var (a, b, _) = Pair();
        Act(a, Give("splint"), Give("salve", 3));
        var splinting = Wait(a.PressItem(Find(a, "splint")));
        Equal((splinting, "splint"), (a.Use, splinting.Details.Item));
        a.Release();
        Equal("release", Wait(splinting.Finished).Cause);

        Wait(a.UseItem(Find(a, "salve"), targetPlayer: b.Id));
        Until(() => b.Character.Attributes["health"] == 60 && a.Use == null);

        Ask("proxy", "resetAfter", "use_item");
        Equal(Outcomes.Cancelled, Wait(Wait(a.PressItem(Find(a, "splint"))).Finished).Outcome);
        Equal("1 splint, 2 salve", Carried(a));
    }

    public static void APlayersObjectFollowsThemAndGoesWithThem()
    {
        var (a, b, handle) = Pair();
        var height = handle.Anchor.Y;
        b.Move(new Vec3(0.25f, 0, 1.25f), new Vec3(1, 0, 0));
        Until(() => handle.Object.Pos.X == 0.25f);
        Equal((new Vec3(0.25f, height, 1.25f), 90), (handle.Anchor, handle.Object.YawDeg));

        var log = new Log();
        a.ObjectRemovedWithCause += (gone, _, cause) => log.Add($"{gone.Player} {cause}");
        Wait(b.Leave());
        log.Expect($"{b.Id} left");
        Until(() => a.Room.ObjectOf(b.Id) == null && a.Handle(handle.Id) == null);
    }

    public static void ATradeIsJoinedAndHappensOnce()
    {
        var (a, b, handle) = Pair();
        Act(a, Give("sack"));
        Act(a, Give("pebble", Many, new JsonValue { { "type", "item" }, { "instance", Find(a, "sack") } }));
        Wait(handle.Press());
        var first = a.Trade.Version;
        Wait(a.Offer(new Offer().Item(Find(a, "sack"))));
        Wait(b.Offer(new Offer().Amount("credits", 5)));
        Agree(a, b);
        Equal((Many + 1, Many + 1), (a.Trade.Mine.Items.Count, b.Trade.Theirs.Items.Count));
        Fails(Reasons.Stale, a.Accept(first));

        Log mine = new(), theirs = new();
        a.TradeEnded += last => mine.Add($"{last.Outcome ?? "unknown"} {last.Cause}");
        b.TradeEnded += last => theirs.Add(last.Outcome);
        Wait(b.Accept(b.Trade.Version));
        Ask("proxy", "resetAfter", "accept");
        Wait(a.Accept(a.Trade.Version));
        mine.Expect("unknown disconnected");
        theirs.Expect(Outcomes.Completed);
        Equal((null, null), (a.Trade, b.Trade));
        Equal(("", 25, Many + 1), (Carried(a), a.Balance("credits"), b.Inventory.Instances.Count));
    }

    public static void AStoreIsSharedAndMailNamesItsSender()
    {
        var (a, b, handle) = Pair();
        Act(a, Give("net"), Give("rope", 4));
        Wait(handle.Press(Inputs.Tertiary, With("what", Find(a, "net"))));
        Wait(b.Interact(null, "mail", new PressOptions { Input = Inputs.Menu }));
        var parcel = b.Container.Instances[0].Id;
        Equal(("mail", a.Id), (b.Container.Place, b.Container.Senders[parcel]));
        Wait(b.Transfer(parcel, Destination.Carried()));
        Wait(b.Close());
        Equal((null, "1 net"), (b.Container, Carried(b)));

        var far = Enter(layout: "market");
        foreach (var each in new[] { a, far }) Wait(Approach(each, "bank").Press());
        Wait(a.Transfer(Find(a, "rope"), Destination.Container()));
        Until(() => far.Container.Instances.Count == 1);
        Equal(("all", 3), (far.Container.Key, far.Container.Vars["dues"].AsLong()));
    }

    public static void AHostsPlayersTradeUntilOneLeaves()
    {
        var host = Host(Options("host"));
        var room = Unique();
        LatchPlayer a = host.Player(Unique()), b = host.Player(Unique());
        foreach (var each in new[] { a, b }) Wait(each.Join(room, new JoinOptions { Layout = "market", Poses = false }));
        Wait(b.OpenMenu());
        Equal((null, "knot mail"), (a.Menu, Listed(b.Menu)));

        Wait(Face(a, b).Press());
        Wait(a.Offer(new Offer().Amount("credits", 4)));
        Agree(a, b);
        Equal((b.Id, 4), (a.Trade.With, b.Trade.Theirs.Amounts["credits"]));
        var log = new Log();
        foreach (var each in new[] { a, b }) each.TradeEnded += last => log.Add(last.Outcome);
        Wait(b.Leave());
        log.Expect(Outcomes.Cancelled, Outcomes.Cancelled);
    }
}
