using System;
using System.Collections.Generic;
using Latch.Protocol;

namespace Latch
{
    /// <summary>A trusted game server's one connection, for many players in many rooms. Use it from one thread.</summary>
    public sealed class LatchHost : LatchEndpoint, IDisposable
    {
        public LatchHost(LatchOptions options) : base(new Session(options)) => Session.Host = this;

        /// <summary>The rooms that its players are in.</summary>
        public IReadOnlyDictionary<string, LatchRoom> Rooms => Session.Rooms;

        /// <summary>Call it every frame. Every event and continuation runs in here, its players' too.</summary>
        public void Poll() => Session.Connection.Poll();
        public Pending<bool> Connect() => Session.Connection.Connect();
        public void Disconnect() => Session.Connection.Close();
        public void Dispose() => Disconnect();

        /// <summary>The same object for the same id, until it is removed. Listen to it, then join it to a room.</summary>
        public LatchPlayer Player(string id) => Session.Players.GetValueOrDefault(id) ?? new LatchPlayer(Session, id);

        /// <summary>Takes the player out of their room, and forgets them.</summary>
        public Pending<ServerReply> Remove(string id)
        {
            var player = Player(id);
            var left = player.MayBeJoined ? player.Leave() : new Pending<ServerReply>(Session.Callbacks).Settle(null);
            left.OnCompleted(() =>
            {
                if (player.Room == null) Session.Players.Remove(id);
            });
            return left;
        }

        /// <summary>
        /// Applies actions that need no player. They take no idempotency key, so they are never sent
        /// twice: a lost socket fails them with <c>disconnected</c>.
        /// </summary>
        public Pending<ServerReply> Act(string room, IEnumerable<JsonValue> actions, string objectId = null, string reference = null)
        {
            var pending = new Pending<ServerReply>(Session.Callbacks);
            var message = new JsonValue
            {
                { "type", "act" }, { "room", room }, { "actions", JsonValue.Array(actions) }, { "object", objectId }, { "ref", reference },
            };
            Session.Connection.Send(message, (reply, error) => pending.Settle(reply, error));
            return pending;
        }
    }
}
