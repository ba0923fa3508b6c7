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

    public static void MistakesAreToldAtOnce()
    {
        Throws<ArgumentException>(() => Client(new LatchOptions { Url = "127.0.0.1", Guest = "Guest" }));
        Throws<ArgumentException>(() => Client(new LatchOptions { Url = "ws://127.0.0.1", Guest = "Guest", InboxLimitBytes = 0 }));
        var options = Options();
        options.Url = Ask("urls")["admin"].AsString();
        Fails(LatchException.Disconnected, Client(options).Connect());
    }
}
