using System;

namespace Latch
{
    /// <summary>One player's own connection. Use it from one thread, and call <see cref="Poll"/> every frame.</summary>
    public sealed class LatchClient : LatchPlayer, IDisposable
    {
        public LatchClient(LatchOptions options) : base(new Session(options), null) { }

        /// <summary>Keep it, and pass it as the token next time, for a guest to come back as the same player.</summary>
        public string GuestToken => Session.Connection.GuestToken;

        /// <summary>Applies what has come and sends moves. Every event and continuation runs in here.</summary>
        public void Poll() => Session.Connection.Poll();

        /// <summary>Logs in without joining a room.</summary>
        public Pending<bool> Connect() => Session.Connection.Connect();

        /// <summary>The server keeps the player's place for <c>rejoin_ms</c>; leave first to give it up.</summary>
        public void Disconnect() => Session.Connection.Close();

        public void Dispose() => Disconnect();
    }
}
