using System.Diagnostics;

static class Playing
{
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

    sealed class Door : ObjectHandle
    {
        public Door(Log log) => Entered += () => log.Add($"enter {Id}");
    }

    sealed class Prop : ObjectHandle { }

    public static void HandlesOfTheGamesOwnClasses()
    {
        var log = new Log();
        var options = Options();
        options.CreateHandle = () => new Prop();
        options.CreateHandleFor["locked_door"] = () => new Door(log);
        var client = Enter(options);
        Approach(client, "door");
        client.FocusChanged += (focus, previous) => log.Add($"{previous?.Id}>{focus?.Id}");
        Equal(true, Approach(client, "winch") is Prop);
        log.Expect("enter door", "door>winch");
    }

    public static void AHoldTellsItsProgress()
    {
        var client = Enter();
        Approach(client, "winch");
        var once = new PressOptions { Input = Inputs.Secondary, IdempotencyKey = "once" };
        var hauling = Wait(client.Interact("winch", "haul", once));
        Equal(hauling, Wait(client.Interact("winch", "haul", once)));
        Until(() => hauling.Progress > 0);
        client.Release();
        Equal(true, Wait(hauling.Finished).Progress < 1);
        Equal(1f, Wait(Wait(client.Press()).Finished).Progress);
    }

    public static void AMenuRowNeedsItsMenu() =>
        Fails(Reasons.NoOption, Enter().PressMenuRow(new MenuRow(new JsonValue { { "option", "buy" } })));

    public static void AHostsMovesShareAFrame()
    {
        var host = Host(Options("host"));
        var players = Enumerable.Range(0, 3).Select(_ => host.Player(Unique())).ToArray();
        foreach (var player in players) Wait(player.Join(Unique(), new JoinOptions { Layout = "yard" }));
        foreach (var player in players) player.Move(new Vec3(50, 0, 0));
        Until(() => players.All(player => player.Focus?.Id == "hatch"));
        Equal(1, Sent("move").Select(move => move["frame"].AsLong()).Distinct().Count());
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
