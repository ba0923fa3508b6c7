using System.Diagnostics;

static class Playing
{
    public static void SnapshotPagesAreJoined()
    {
        var client = Enter(layout: "heap");
        Equal(true, Ask("paged").Items.Any(type => type.AsString() == "objects"));
        Equal((400, 800), (client.Room.Objects.Count, client.Room.Solids.Count));
        Equal("Pry bar", client.Content.Items["pry_bar"].Name);
        Equal(100, client.Character.Attributes["health"]);
        Equal((400, 200), (client.Character.Tags.Count, client.Character.Effects.Count));
    }

    public static void ItemsAreMirroredAndAwaitResumesInPoll()
    {
        var client = Enter();
        var log = new Log();
        Approach(client, "wire");
        var playing = Play();
        Until(() => playing.IsCompleted);
        playing.Wait();
        log.Expect("completed", "4", "closed", "wire", "not_enough", "5 wire");

        async Task Play()
        {
            log.Add((await client.Press()).Outcome);
            var wire = client.Inventory.Instances[0].Id;
            client.Move(new Vec3(40, 0, 0));
            await client.Interact("locker", "open");
            await client.Transfer(wire, Destination.Stash(slot: 2), count: 4);
            log.Add(client.Container.Instances.Single(each => each.Place.Slot == 2).Count);
            await client.Close();
            log.Add(client.Container?.Object ?? "closed");
            var dropped = await client.Drop(wire, count: 1);
            log.Add(client.Room.Objects[dropped].Instance.Item);
            try
            {
                await client.Drop(wire, count: 99);
            }
            catch (LatchException error)
            {
                log.Add(error.Reason);
            }
            log.Add(Carried(client));
        }
    }

    public static void ToolsAndDialogues()
    {
        var client = Enter();
        var gift = JsonValue.Parse("""{"actions": [{"type": "give", "item": "lamp"}]}""");
        Ask("server", "must", "POST", $"/players/{client.Id}/actions", gift);
        Wait(client.Select(0));
        Wait(client.UseItem(client.Inventory.Instances[0].Id));
        Equal((0, true), (client.Inventory.Selected, client.Character.Tags.Contains("State.Lit")));
        Wait(client.Select(null));
        Equal(null, client.Inventory.Selected);

        Wait(Approach(client, "quartermaster").Press());
        Equal("greet", client.Dialogue.Node);
        Wait(client.Choose("bye"));
        Equal((null, false), (client.Dialogue, client.Interacting));
    }

    public static void OtherPlayersComeMoveAndGo()
    {
        var client = Enter();
        var options = Options();
        (options.Token, options.Guest) = (null, "Zoë \"雪\" 🦊");
        var other = Client(options);
        Wait(other.Join(client.Room.Id));
        other.Move(new Vec3(0.1f, 0, 0));
        Until(() => client.Room.Players.GetValueOrDefault(other.Id)?.Pos.X == 0.1f);
        Equal(options.Guest, client.Room.Players[other.Id].Name);
        Wait(other.Leave());
        Until(() => !client.Room.Players.ContainsKey(other.Id));
    }

    sealed class Door : ObjectHandle
    {
        public Door(Log log)
        {
            Entered += () => log.Add($"enter {Id}");
            Exited += () => log.Add("exit");
            VisibleChanged += visible => log.Add($"visible {visible}");
            UsableChanged += usable => log.Add($"usable {usable}");
            SideChanged += side => log.Add($"side {side}");
            FocusChanged += focused => log.Add($"focus {focused}");
        }
    }

    sealed class Prop : ObjectHandle { }

    public static void HandlesOfTheGamesOwnClasses()
    {
        Log log = new(), prompts = new(), focuses = new();
        var options = Options();
        options.CreateHandle = () => new Prop();
        options.CreateHandleFor["locked_door"] = () => new Door(log);
        var client = Enter(options);
        client.RowsChanged += rows => prompts.Add(string.Join(",", rows.Select(row => row.Verb)));
        client.FocusChanged += (focus, previous) => focuses.Add($"{previous?.Id}>{focus?.Id}");

        client.Move(new Vec3(10, 0, -2.2f));
        log.Expect("enter door", "side front");
        client.Move(new Vec3(10, 0, 0));
        log.Expect("visible True", "usable True", "focus True");
        client.Move(new Vec3(10, 0, 2.4f), new Vec3(0, 0, -1));
        log.Expect("side back");
        client.Move(new Vec3(10, 0, 30));
        log.Expect("side ", "visible False", "usable False", "focus False", "exit");
        prompts.Expect("Open,Kick", "Open", "");
        focuses.Expect(">door", "door>");
        Equal(true, Approach(client, "winch") is Prop);
    }

    public static void ClientConditionsMoveTheFocus()
    {
        var onScreen = true;
        var options = Options();
        options.Conditions["on_screen"] = _ => onScreen;
        var client = Enter(options);
        var sign = Approach(client, "sign");
        onScreen = false;
        client.Update();
        Equal((false, false, 0, "lever"), (sign.Visible, sign.Usable, sign.Rows.Count, client.Focus.Id));
        onScreen = true;
        client.Update();
        var cues = new Log();
        client.Cue += cue => cues.Add(cue.Name);
        client.Press();
        cues.Expect("text");
    }

    public static void HoldsTellPhasesAndProgress()
    {
        var client = Enter();
        var winch = Approach(client, "winch");
        var log = new Log();
        winch.PhaseChanged += (_, phase) => log.Add(phase);
        winch.Interrupted += use => log.Add(use.Cause);
        client.InteractingChanged += interacting => log.Add(interacting);

        var once = new PressOptions { Input = Inputs.Secondary, IdempotencyKey = "once" };
        var hauling = Wait(client.Interact("winch", "haul", once));
        Equal(hauling, Wait(client.Interact("winch", "haul", once)));
        Until(() => hauling.Progress > 0);
        client.Release();
        log.Expect("True", "started", "acting", "finished", "release", "False");
        Equal(true, hauling.Progress < 1);

        var winding = Wait(Wait(client.Press()).Finished);
        log.Expect("True", "started", "acting", "committed", "finished", "False");
        Equal((1f, "taut"), (winding.Progress, winch.State));
    }

    public static void OptimisticPressesRollBack()
    {
        var client = Enter();
        var door = Approach(client, "door");
        var log = new Log();
        door.StateChanged += log.Add;
        door.Refused += error => log.Add(error.Reason);
        var optimistic = new PressOptions { PredictedState = "open" };

        client.Move(new Vec3(10, 0, -2));
        var refused = door.Press(options: optimistic);
        Equal((true, "open", "closed"), (client.Use.Predicted, door.State, door.Object.State));
        Equal(2.25, Fails(Reasons.OutOfReach, refused).Reply.Detail["limit_m"].AsDouble());
        log.Expect("open", "closed", "out_of_reach");
        Equal(false, client.Interacting);

        client.Move(new Vec3(10, 0, 0));
        Wait(door.Press(options: optimistic));
        log.Expect("open");
        Equal("open", door.Object.State);
    }

    public static void MovesAreThrottledAndCorrected()
    {
        var client = Enter(layout: "station");
        var log = new Log();
        client.Corrected += pos => log.Add(pos);
        client.Refused += error => log.Add(error.Reason);
        client.Move(new Vec3(0, 0, -9));
        log.Expect("[0,0,-3]", "blocked");

        var (clock, step) = (Stopwatch.StartNew(), 0);
        Until(() =>
        {
            client.Move(new Vec3(++step / 100f, 0, -3));
            return step == 100;
        });
        Until(() => Ask("server", "must", "GET", $"/players/{client.Id}")["pos"].AsVec3().X == 1);
        Equal(true, Sent("move").Count <= 3 + clock.ElapsedMilliseconds / 100);
    }

    public static void AListenerThatThrowsLosesNothing()
    {
        var client = Enter();
        Approach(client, "wire");
        client.InventoryChanged += _ => throw new ArithmeticException();
        var press = client.Press();
        Throws<ArithmeticException>(() => Wait(press));
        Equal((Outcomes.Completed, "10 wire"), (Wait(press).Outcome, Carried(client)));
    }
}
