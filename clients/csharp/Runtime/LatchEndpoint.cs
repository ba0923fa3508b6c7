using System;
using Latch.Protocol;

namespace Latch
{
    /// <summary>What a host hears once, and each player hears of their own room.</summary>
    public abstract class LatchEndpoint
    {
        /// <summary>When the connection is lost or closed, the error says why, unless the game disconnected.</summary>
        public event Action<ConnectionStatus, LatchException> StatusChanged;
        public event Action<Content> ContentChanged;
        /// <summary>A snapshot starts: forget what was drawn of this room. It may already hold objects.</summary>
        public event Action<LatchRoom> RoomEntered;
        public event Action<LatchRoom> RulesChanged, SolidsChanged, VarsChanged;
        /// <summary>An object appeared or changed.</summary>
        public event Action<RoomObject, LatchRoom> ObjectChanged;
        public event Action<RoomObject, LatchRoom> ObjectRemoved;
        /// <summary>The same, with <c>taken</c>, <c>destroyed</c>, <c>edited</c> or the action's own cause. An older server gives null.</summary>
        public event Action<RoomObject, LatchRoom, string> ObjectRemovedWithCause;
        public event Action<Occupant, LatchRoom> PlayerJoined, PlayerLeft, PlayerMoved;
        /// <summary>What anyone holds, wears or shows changed.</summary>
        public event Action<ServerAppearance, LatchRoom> AppearanceChanged;
        /// <summary>Anyone's use entered a phase.</summary>
        public event Action<ServerUse, LatchRoom> UseSeen;
        public event Action<ServerCue> Cue;
        /// <summary>Every event as it came, its pages joined.</summary>
        public event Action<ServerMessage> MessageReceived;

        private protected LatchEndpoint(Session session) => Session = session;

        internal Session Session { get; }

        public ConnectionStatus Status => Session.Connection.Status;
        public Content Content => Session.Content;
        /// <summary>The server's clock, for the <c>ActingSinceMs</c> of other players' uses.</summary>
        public double ServerNowMs => Session.Connection.ServerNowMs;

        internal void OnStatus(ConnectionStatus status, LatchException error) => StatusChanged?.Invoke(status, error);
        internal void OnContent() => ContentChanged?.Invoke(Content);
        internal void OnRoom(LatchRoom room) => RoomEntered?.Invoke(room);
        internal void OnRules(LatchRoom room) => RulesChanged?.Invoke(room);
        internal void OnSolids(LatchRoom room) => SolidsChanged?.Invoke(room);
        internal void OnVars(LatchRoom room) => VarsChanged?.Invoke(room);
        internal void OnObject(RoomObject thing, LatchRoom room) => ObjectChanged?.Invoke(thing, room);
        internal void OnObjectRemoved(RoomObject thing, LatchRoom room) => ObjectRemoved?.Invoke(thing, room);
        internal void OnObjectRemoved(RoomObject thing, LatchRoom room, string cause) => ObjectRemovedWithCause?.Invoke(thing, room, cause);
        internal void OnPlayerJoined(Occupant player, LatchRoom room) => PlayerJoined?.Invoke(player, room);
        internal void OnPlayerLeft(Occupant player, LatchRoom room) => PlayerLeft?.Invoke(player, room);
        internal void OnPlayerMoved(Occupant player, LatchRoom room) => PlayerMoved?.Invoke(player, room);
        internal void OnAppearance(ServerAppearance appearance, LatchRoom room) => AppearanceChanged?.Invoke(appearance, room);
        internal void OnUse(ServerUse use, LatchRoom room) => UseSeen?.Invoke(use, room);
        internal void OnCue(ServerCue cue) => Cue?.Invoke(cue);
        internal void OnMessage(ServerMessage message) => MessageReceived?.Invoke(message);
    }
}
