using System;
using System.Collections.Generic;
using System.Linq;
using Latch.Protocol;

namespace Latch
{
    /// <summary>What one connection knows, and who hears each message: a client's player, or a host's many.</summary>
    sealed class Session
    {
        /// <summary>The key of a client's one player, whose messages name nobody.</summary>
        public const string Self = "";
        static readonly LatchPlayer[] Nobody = Array.Empty<LatchPlayer>();

        public readonly LatchOptions Options;
        public readonly Connection Connection;
        public readonly Callbacks Callbacks = new Callbacks();
        public readonly Content Content = new Content();
        public readonly Dictionary<string, LatchRoom> Rooms = new();
        public readonly Dictionary<string, LatchPlayer> Players = new();
        public LatchHost Host;
        /// <summary>Who the server says that the connection is.</summary>
        public string Identity;

        readonly Dictionary<string, Members> members = new();
        readonly HashSet<LatchPlayer> unsettled = new();

        public Session(LatchOptions options)
        {
            options.Check();
            Options = options;
            Content.Import(options.SavedContent);
            Connection = new Connection(this);
        }

        /// <summary>Null if the connection has no player there.</summary>
        public Members MembersOf(string room) => members.GetValueOrDefault(room ?? "");

        public void AddMember(string room, LatchPlayer player)
        {
            if (!members.ContainsKey(room)) members[room] = new Members();
            members[room].Add(player);
        }

        /// <summary>A room that nobody hears is forgotten.</summary>
        public void RemoveMember(string room, LatchPlayer player)
        {
            members[room].Remove(player);
            if (members[room].Count > 0) return;
            members.Remove(room);
            Rooms.Remove(room);
        }

        /// <summary>Has the player's handles brought up to date once the whole frame is applied.</summary>
        public void Touch(LatchPlayer player) => unsettled.Add(player);

        public void FrameEnded()
        {
            var players = unsettled.ToArray();
            unsettled.Clear();
            foreach (var player in players) player.Settle();
        }

        public void Greeted(ServerReply hello)
        {
            var role = Host != null ? "host" : "player";
            if (hello.Role != role)
            {
                var message = $"This needs a {role}'s token, and was given a {hello.Role}'s.";
                Connection.Close(new LatchException(Reasons.Forbidden, message));
                return;
            }
            Identity = hello.Player;
            foreach (var player in Players.Values) player.Rejoin();
        }

        public void StatusChanged(ConnectionStatus status, LatchException error)
        {
            var players = Players.Values.ToArray();
            if (status is ConnectionStatus.Reconnecting or ConnectionStatus.Closed)
                foreach (var player in players) player.GoOffline();
            Raise(players, hearer => hearer.OnStatus(status, error));
        }

        public void Receive(ServerMessage message)
        {
            var player = Players.GetValueOrDefault(message.ForPlayer ?? Self);
            var inRoom = MembersOf(message.Room);
            Announce(News.Message, hearer => hearer.OnMessage(message));
            if (Rooms.TryGetValue(message.Room ?? "", out var mirror))
            {
                foreach (var id in mirror.ObjectsChangedBy(message)) unsettled.UnionWith(inRoom?.Viewing(id) ?? Nobody);
                mirror.Apply(message, Announce);
            }

            switch (message)
            {
                case ServerContent content:
                    Content.Apply(content);
                    Raise(Players.Values, hearer => hearer.OnContent());
                    break;
                case ServerRoom start:
                    var room = Rooms[start.Room] = new LatchRoom(start);
                    Raise(Nobody, hearer => hearer.OnRoom(room));
                    foreach (var member in (inRoom?.All ?? Nobody).Append(player)) member?.Enter(room.Id);
                    break;
                case ServerCue cue:
                    Announce(News.Cues, hearer => hearer.OnCue(cue));
                    break;
                case ServerUse use when Host != null:
                    Players.GetValueOrDefault(use.Player)?.Receive(use);
                    break;
                default:
                    player?.Receive(message);
                    break;
            }

            void Announce(News news, Action<LatchEndpoint> raise) => Raise(
                player != null ? new[] { player } : message.ForPlayer == null ? inRoom?.ListeningTo(news) ?? Nobody : Nobody, raise);
        }

        void Raise(IEnumerable<LatchPlayer> players, Action<LatchEndpoint> raise)
        {
            if (Host != null) Callbacks.Post(() => raise(Host));
            foreach (var player in players) Callbacks.Post(() => raise(player));
        }
    }
}
