static class Reconnecting
{
    static (LatchClient, string) WithWire(LatchOptions options = null)
    {
        var client = Enter(options);
        Wait(Approach(client, "wire").Press());
        return (client, client.Inventory.Instances[0].Id);
    }

    public static void ADropHappensOnceAcrossAReset()
    {
        var (client, wire) = WithWire();
        var log = new Log();
        client.StatusChanged += (status, _) => log.Add(status);
        foreach (var (fault, left) in new[] { ("resetAfter", "7 wire"), ("resetBefore", "4 wire") })
        {
            Ask("proxy", fault, "drop");
            var dropped = Wait(client.Drop(wire, count: 3));
            Equal((left, 3), (Carried(client), client.Room.Objects[dropped].Instance.Count));
            log.Expect("Reconnecting", "Online");
        }
    }

    public static void TravelAndLeavingSurviveAReset()
    {
        var client = Enter();
        var log = new Log();
        client.Left += (cause, _) => log.Add(cause);
        Approach(client, "hatch");
        Ask("proxy", "resetAfter", "interact");
        Equal(Outcomes.Completed, Wait(client.Press()).Outcome);
        Equal("cellar", client.Room.Layout);

        Ask("proxy", "resetAfter", "leave");
        Wait(client.Leave());
        log.Expect("travel", "leave");
        Equal(2, Sent("join").Count);
    }

    public static void AHoldEndsWithItsTrueOutcome()
    {
        var client = Enter();
        var hauling = Wait(Approach(client, "winch").Press(Inputs.Secondary));
        Ask("proxy", "reset");
        Equal(Outcomes.Cancelled, Wait(hauling.Finished).Outcome);

        var winding = Wait(client.Interact("winch", "wind"));
        Ask("proxy", "mute");
        Until(() => Ask("received").Items.Any(message => message["outcome"].AsString() == Outcomes.Completed));
        Ask("proxy", "reset");
        Equal(Outcomes.Completed, Wait(winding.Finished).Outcome);
    }

    public static void AGuestWhoSignsInKeepsTheirThings()
    {
        var options = Options();
        (options.Token, options.Guest) = (null, "Guest");
        var (guest, _) = WithWire(options);
        var signedIn = Options();
        signedIn.LinkGuest = guest.GuestToken;
        var client = Client(signedIn);
        Wait(client.Join(guest.Room.Id));
        Equal((guest.Id, "10 wire", null), (client.Id, Carried(client), client.GuestToken));

        var log = new Log();
        client.StatusChanged += (status, _) => log.Add(status);
        Ask("proxy", "reset");
        log.Expect("Reconnecting", "Online");
        Equal((3, 1), (Sent("hello").Count, Sent("hello").Count(hello => !hello["guest_token"].IsNull)));
        Equal(guest.Id, client.Id);
    }

    public static void AGuestComesBackFromAKill()
    {
        var options = Options();
        (options.Token, options.Guest) = (null, "Guest");
        var (client, wire) = WithWire(options);
        var id = client.Id;
        Wait(client.Configure(tracking: Trackings.OnDemand));
        Ask("server", "kill");
        var dropped = client.Drop(wire, count: 1);
        Until(() => client.Status == ConnectionStatus.Reconnecting);
        Ask("server", "start");
        Wait(dropped);
        Equal((id, "9 wire", 2), (client.Id, Carried(client), Sent("configure").Count));
    }

    public static void SilenceIsNoticedAndTheTokenRenewed()
    {
        var options = Options();
        var fetched = 0;
        options.SilenceMs = 2000;
        options.FetchToken = async () =>
        {
            fetched++;
            await Task.Delay(10);
            return options.Token;
        };
        var client = Enter(options);
        Ask("proxy", "mute");
        Wait(client.Select(1));
        Equal((1, true, true), (client.Inventory.Selected, fetched > 1, Sent("ping").Count > 0));
    }

    public static void AnUnansweredRequestCanBeAskedAfter()
    {
        var options = Options();
        var (client, wire) = WithWire(options);
        Ask("proxy", "mute");
        options.RequestTimeoutMs = 200;
        var key = Fails(LatchException.Timeout, client.Drop(wire, count: 2)).IdempotencyKey;
        options.RequestTimeoutMs = 30_000;
        Ask("proxy", "reset");
        Wait(client.Drop(wire, count: 2, idempotencyKey: key));
        Equal("8 wire", Carried(client));
    }

    public static void ANewerLoginEndsTheOlder()
    {
        var options = Options();
        options.Url = Ask("urls")["game"].AsString();
        var client = Enter(options);
        var log = new Log();
        client.StatusChanged += (status, error) => log.Add($"{status} {error.Reason}");
        Client(options).Connect();
        log.Expect("Closed replaced");
        Fails(LatchException.Disconnected, client.Refresh());
    }

    public static void ABanIsFinal()
    {
        var options = Options();
        var client = Enter(options);
        var log = new Log();
        client.StatusChanged += (status, error) => log.Add($"{status} {error.Reason} {error.Message}");
        Ask("server", "must", "PUT", $"/players/{client.Id}/ban", new JsonValue { { "reason", "Spam" } });
        log.Expect("Closed banned Banned: Spam");
        Fails(Reasons.Banned, Client(options).Connect());
    }

    public static void MistakesAreToldAtOnce()
    {
        Throws<ArgumentException>(() => Client(new LatchOptions { Url = "127.0.0.1", Guest = "Guest" }));
        var options = Options();
        options.Token = "stale";
        Fails(Reasons.Unauthorized, Client(options).Join("station"));
        options.Url = Ask("urls")["admin"].AsString();
        Fails(LatchException.Disconnected, Client(options).Connect());
        Fails(Reasons.Forbidden, Host(Options()).Connect());
    }
}
