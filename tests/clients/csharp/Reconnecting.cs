using System.Net;
using System.Net.Sockets;

static class Reconnecting
{
    public static void ATokenIsFetchedForEachConnection()
    {
        var options = Options();
        var fetched = 0;
        options.FetchToken = async () =>
        {
            fetched++;
            await Task.Delay(10);
            return options.Token;
        };
        var client = Enter(options);
        Ask("proxy", "reset");
        Wait(client.Refresh());
        Equal(2, fetched);
    }

    public static void ASocketGivenUpWhileConnectingSendsNothing()
    {
        var relay = new TcpListener(IPAddress.Loopback, 0);
        relay.Start();
        var socket = new LatchOptions().OpenSocket(new Uri($"ws://{relay.LocalEndpoint}"));
        socket.Send("""{"messages": [{"type": "hello", "protocol": 1, "guest": "Late"}]}""");
        var near = relay.AcceptTcpClient().GetStream();
        socket.Dispose();

        var far = new TcpClient("127.0.0.1", new Uri(Ask("urls")["proxy"].AsString()).Port).GetStream();
        _ = near.CopyToAsync(far);
        _ = far.CopyToAsync(near);
        Until(() => socket.Failure != null);
        Equal(0, Sent("hello").Count);
    }

    public static void MistakesAreToldAtOnce()
    {
        Throws<ArgumentException>(() => Client(new LatchOptions { Url = "127.0.0.1", Guest = "Guest" }));
        Throws<ArgumentException>(() => Client(new LatchOptions { Url = "ws://127.0.0.1", Guest = "Guest", InboxLimitBytes = 0 }));
        var options = Options();
        options.Url = Ask("urls")["admin"].AsString();
        Fails(LatchException.Disconnected, Client(options).Connect());
    }
}
