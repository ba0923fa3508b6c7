using System.Diagnostics;
using System.Reflection;

/// <summary>A game loop on one thread, which runs one test. With no argument it lists them, and with <c>drive PORT</c> it plays the shared scenarios.</summary>
static class Game
{
    static readonly List<Action> polls = new();
    static readonly int mainThread = Environment.CurrentManagedThreadId;
    static bool polling;

    static void Main(string[] arguments)
    {
        Console.InputEncoding = Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        var tests = new[] { typeof(Playing), typeof(Carrying), typeof(Reconnecting), typeof(Pausing), typeof(ReadingJson), typeof(Decoding), typeof(Wires) }
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            .ToDictionary(method => $"{method.DeclaringType}.{method.Name}");
        if (arguments.Length == 0) Console.WriteLine(string.Join("\n", tests.Keys));
        else if (arguments[0] == "drive") Driver.Run(int.Parse(arguments[1]));
        else tests[arguments[0]].Invoke(null, null);
    }

    /// <summary>Asks the test runner for one of its services.</summary>
    public static JsonValue Ask(params JsonValue[] request)
    {
        Console.WriteLine(JsonValue.Array(request));
        return JsonValue.Parse(Console.ReadLine());
    }

    public static IReadOnlyList<JsonValue> Sent(string type) => Ask("proxy", "all", type).Items;

    public static string Unique() => Guid.NewGuid().ToString("N");

    /// <summary>Patient, for slow machines, and quick to reconnect.</summary>
    public static LatchOptions Options(string role = "player") => new()
    {
        Url = Ask("urls")["proxy"].AsString(),
        Token = Ask("token", Unique(), role).AsString(),
        RequestTimeoutMs = 30_000,
        ReconnectMinMs = 20,
        ReconnectMaxMs = 200,
    };

    public static LatchClient Client(LatchOptions options = null)
    {
        var client = new LatchClient(options ?? Options());
        polls.Add(client.Poll);
        return client;
    }

    public static LatchHost Host(LatchOptions options)
    {
        var host = new LatchHost(options);
        polls.Add(host.Poll);
        return host;
    }

    /// <summary>A new player in a new room.</summary>
    public static LatchClient Enter(LatchOptions options = null, string layout = "yard")
    {
        var client = Client(options);
        Wait(client.Join(Unique(), new JoinOptions { Layout = layout }));
        return client;
    }

    /// <summary>Steps in front of an object, and returns its handle once it has the focus.</summary>
    public static ObjectHandle Approach(LatchPlayer player, string id)
    {
        player.Move(new Vec3(player.Room.Objects[id].Pos.X, 0, 0), new Vec3(0, 0, 1));
        Until(() => player.Focus?.Id == id);
        return player.Focus;
    }

    public static string Carried(LatchPlayer player) =>
        string.Join(", ", player.Inventory.Instances.Select(each => $"{each.Count} {each.Item}"));

    public static void Until(Func<bool> done)
    {
        for (var clock = Stopwatch.StartNew(); !done(); Thread.Sleep(2))
        {
            if (clock.Elapsed.TotalSeconds > 40) throw new TimeoutException();
            polling = true;
            polls.ForEach(poll => poll());
            polling = false;
        }
    }

    public static T Wait<T>(Pending<T> pending)
    {
        Until(() => pending.IsCompleted);
        return pending.GetResult();
    }

    public static LatchException Fails<T>(string reason, Pending<T> pending)
    {
        Until(() => pending.IsCompleted);
        Equal(reason, pending.Error?.Reason);
        return pending.Error;
    }

    public static void Equal<T>(T expected, T actual)
    {
        if (!Equals(expected, actual)) throw new Exception($"Expected {expected}, but got {actual}.");
    }

    public static void Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T)
        {
            return;
        }
        throw new Exception($"Expected a {typeof(T)}.");
    }

    /// <summary>What callbacks have said. Each must come from a poll, on the game's thread.</summary>
    public sealed class Log
    {
        readonly List<string> entries = new();

        public void Add(object entry)
        {
            Equal((true, mainThread), (polling, Environment.CurrentManagedThreadId));
            entries.Add($"{entry}");
        }

        /// <summary>Waits for as many entries as are expected, compares them, and starts afresh.</summary>
        public void Expect(params string[] expected)
        {
            Until(() => entries.Count >= expected.Length);
            Equal(string.Join(" | ", expected), string.Join(" | ", entries));
            entries.Clear();
        }
    }
}
