/// <summary>The driver's calls, by the names that scenarios use.</summary>
static class Methods
{
    public static int? AsInt(this JsonValue number) => (int?)number.OrNull?.AsLong();

    /// <param name="answer">Takes <c>value</c> or <c>error</c>, and that field's content.</param>
    public static void Call(LatchEndpoint endpoint, string method, JsonValue args, Dictionary<string, bool> conditions, Action<string, JsonValue> answer)
    {
        var (player, host) = (endpoint as LatchPlayer, endpoint as LatchHost);
        var press = new PressOptions
        {
            Input = Text("input"),
            Params = args["params"].OrNull,
            Optimistic = args["optimistic"].AsBool(),
            PredictedState = Text("predicted_state"),
            Validation = Text("validation"),
            IdempotencyKey = Text("idempotency_key"),
        };
        var item = new ItemOptions
        {
            Params = press.Params,
            TargetPlayer = args["target"]["player"].AsString(),
            TargetObject = args["target"]["object"].AsString(),
        };
        switch (method)
        {
            case "connect": Await(host?.Connect() ?? ((LatchClient)player).Connect()); break;
            case "join": Await(player.Join(Text("room"), new JoinOptions { Layout = Text("layout"), Poses = args["poses"].OrNull?.AsBool() ?? true })); break;
            case "leave": Await(player.Leave()); break;
            case "release": Await(player.Release()); break;
            case "refresh": Await(player.Refresh()); break;
            case "close": Await(player.Close()); break;
            case "close_only": Await(player.CloseOnly(Text("only"))); break;
            case "cancel": Await(player.Cancel(Text("cause"))); break;
            case "press": Await(player.Press(press.Input, press), Mirrors.Of); break;
            case "interact": Await(player.Interact(Text("object"), Text("option"), press), Mirrors.Of); break;
            case "press_item": Await(player.PressItem(Text("instance"), item), Mirrors.Of); break;
            case "open_menu": Await(player.OpenMenu(Text("object"))); break;
            case "press_menu_row": Await(player.PressMenuRow(player.Menu.Rows.First(row => row.Option == Text("option")), press), Mirrors.Of); break;
            case "choose": Await(player.ChooseWith(Text("choice"), press.Params)); break;
            case "select": Await(player.Select(args["slot"].AsInt())); break;
            case "drop": Await(player.Drop(Text("instance"), args["count"].AsInt(), idempotencyKey: press.IdempotencyKey), id => id); break;
            case "transfer": Await(player.Transfer(Text("instance"), DestinationOf(args["to"]), args["count"].AsInt())); break;
            case "offer": Await(player.Offer(OfferOf(args))); break;
            case "accept": Await(player.Accept(args["version"].AsLong())); break;
            case "configure": Await(player.Configure(Text("detection"), Text("tracking"))); break;
            case "act" when host != null: Await(host.Act(Text("room"), args["actions"].Items, Text("object"), Text("ref"))); break;
            case "act": Await(player.Act(args["actions"].Items, Text("object"), reference: Text("ref"))); break;
            case "remove": Await(host.Remove(Text("player"))); break;
            case "export_content": answer("value", endpoint.ExportContent()); break;
            case "disconnect":
                ((IDisposable)endpoint).Dispose();
                answer("value", null);
                break;
            case "move":
                player.Move(args["pos"].AsVec3(), args["look"].OrNull?.AsVec3());
                answer("value", null);
                break;
            case "update":
                foreach (var (name, value) in args["conditions"]) conditions[name] = value.AsBool();
                player.Update();
                answer("value", null);
                break;
            default:
                throw new NotSupportedException(method);
        }

        string Text(string name) => args[name].AsString();

        void Await<T>(Pending<T> pending, Func<T, JsonValue> read = null) => pending.Then(
            value => answer("value", read?.Invoke(value)),
            error => answer("error", new JsonValue
            {
                { "reason", error.Reason },
                { "reason_tag", error.Reply?.ReasonTag },
                { "detail", error.Reply?.Json["detail"] },
                { "idempotency_key", error.IdempotencyKey },
            }));
    }

    static Destination DestinationOf(JsonValue to)
    {
        var (section, slot) = (to["section"].AsString(), to["slot"].AsInt());
        return to["type"].AsString() switch
        {
            "carried" => Destination.Carried(section, slot),
            "container" => section == null ? Destination.Container(slot) : Destination.ContainerSection(section, slot),
            "stash" => Destination.Stash(slot),
            "item" => Destination.Item(to["instance"].AsString(), section, slot),
            var type => throw new NotSupportedException(type),
        };
    }

    static Offer OfferOf(JsonValue args)
    {
        var offer = new Offer();
        foreach (var item in args["items"].Items) offer.Item(item["instance"].AsString(), item["count"].AsInt());
        foreach (var (currency, amount) in args["amounts"]) offer.Amount(currency, amount.AsLong());
        return offer;
    }
}
