/// <summary>A game that stops polling, as Unity does in the background.</summary>
static class Pausing
{
    const int LimitBytes = 1 << 16;

    static void Cue(int number, int size) =>
        Ask("proxy", "inject", new JsonValue { { "type", "cue" }, { "name", $"{number}" }, { "padding", new string('x', size) } });

    static (LatchClient, SystemSocket) WithSmallInbox()
    {
        var options = Options();
        options.InboxLimitBytes = LimitBytes;
        var open = options.OpenSocket;
        ISocket socket = null;
        options.OpenSocket = url => socket = open(url);
        return (Enter(options), (SystemSocket)socket);
    }

    public static void APauseLongerThanTheDeadlineFailsNoRequest()
    {
        var options = Options();
        var client = Client(options);
        Ask("proxy", "pause");
        var connected = client.Connect();
        Until(() => Sent("hello").Count == 1);
        options.RequestTimeoutMs = 2000;
        var joined = client.Join(Unique(), new JoinOptions { Layout = "yard" });
        Ask("proxy", "resume");
        Thread.Sleep(options.RequestTimeoutMs + 100);
        Equal(("yard", true), (Wait(joined).Layout, connected.Value));
    }

    public static void ARequestThatTimesOutAsTheLoginEndsIsNotSent()
    {
        var options = Options();
        var socket = new FakeSocket();
        (options.OpenSocket, options.RequestTimeoutMs) = (_ => socket, 0);
        socket.Tell("""{"type": "reply", "id": 2, "ok": true, "role": "player"}""");
        var client = Client(options);
        Fails(LatchException.Timeout, client.Join("late"));
        Equal((ConnectionStatus.Online, false), (client.Status, socket.Sent.Any(text => text.Contains("late"))));
    }

    public static void TheInboxIsBoundedAndLosesNothing()
    {
        const int count = 100, size = 4000;
        var (client, socket) = WithSmallInbox();
        var log = new Log();
        client.Cue += cue => log.Add(cue.Name);
        for (var number = 0; number < count; number++) Cue(number, size);
        Equal(true, SpinWait.SpinUntil(() => socket.WaitingBytes > LimitBytes - 2 * size, 30_000));
        Equal(false, SpinWait.SpinUntil(() => socket.WaitingBytes > LimitBytes, 200));
        log.Expect(Enumerable.Range(0, count).Select(number => $"{number}").ToArray());
        Equal(1, Sent("hello").Count);
    }

    public static void AMessageLargerThanTheInboxCostsTheSocket()
    {
        var (client, _) = WithSmallInbox();
        var log = new Log();
        client.StatusChanged += (status, error) => log.Add($"{status}{error?.Message.Split(':').Last()}");
        Cue(0, LimitBytes);
        log.Expect("Reconnecting a message is larger than InboxLimitBytes.", "Online");
    }
}
