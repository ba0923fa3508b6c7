using System;
using System.Collections.Generic;
using Latch.Protocol;

namespace Latch
{
    /// <summary>The events that a whole room may hear, in kinds. A player is told only of the kinds that it listens to.</summary>
    enum News { Message, Room, Objects, Players, Poses, Appearances, Uses, Cues }

    /// <summary>What a host hears once, and each player hears of their own room.</summary>
    public abstract class LatchEndpoint
    {
        Action<LatchRoom> rulesChanged, solidsChanged, varsChanged;
        Action<RoomObject, LatchRoom> objectChanged, objectRemoved;
        Action<RoomObject, LatchRoom, string> objectRemovedWithCause;
        Action<RoomObject, LatchRoom, bool> objectChangedWithRange;
        Action<RoomObject, LatchRoom, string, bool> objectRemovedWithRange;
        Action<Occupant, LatchRoom> playerJoined, playerLeft, playerMoved;
        Action<Occupant, LatchRoom, bool> playerJoinedWithRange, playerLeftWithRange;
        Action<ServerAppearance, LatchRoom> appearanceChanged;
        Action<ServerUse, LatchRoom> useSeen;
        Action<ServerCue> cue;
        Action<ServerMessage> messageReceived;

        /// <summary>When the connection is lost or closed, the error says why, unless the game disconnected.</summary>
        public event Action<ConnectionStatus, LatchException> StatusChanged;
        public event Action<Content> ContentChanged;
        /// <summary>A snapshot starts: forget what was drawn of this room. It may already hold objects.</summary>
        public event Action<LatchRoom> RoomEntered;
        public event Action<LatchRoom> RulesChanged { add => rulesChanged += Hear(News.Room, value); remove => rulesChanged -= value; }
        public event Action<LatchRoom> SolidsChanged { add => solidsChanged += Hear(News.Room, value); remove => solidsChanged -= value; }
        public event Action<LatchRoom> VarsChanged { add => varsChanged += Hear(News.Room, value); remove => varsChanged -= value; }

        /// <summary>An object appeared or changed.</summary>
        public event Action<RoomObject, LatchRoom> ObjectChanged { add => objectChanged += Hear(News.Objects, value); remove => objectChanged -= value; }
        /// <summary>The same, with true if it has only come into <c>object_range_m</c>.</summary>
        public event Action<RoomObject, LatchRoom, bool> ObjectChangedWithRange { add => objectChangedWithRange += Hear(News.Objects, value); remove => objectChangedWithRange -= value; }
        public event Action<RoomObject, LatchRoom> ObjectRemoved { add => objectRemoved += Hear(News.Objects, value); remove => objectRemoved -= value; }
        /// <summary>The same, with <c>taken</c>, <c>destroyed</c>, <c>edited</c>, <c>left</c>, <c>out_of_range</c> or the action's own cause. An older server gives null.</summary>
        public event Action<RoomObject, LatchRoom, string> ObjectRemovedWithCause { add => objectRemovedWithCause += Hear(News.Objects, value); remove => objectRemovedWithCause -= value; }
        /// <summary>The same, with true if it has only gone out of <c>object_range_m</c>.</summary>
        public event Action<RoomObject, LatchRoom, string, bool> ObjectRemovedWithRange { add => objectRemovedWithRange += Hear(News.Objects, value); remove => objectRemovedWithRange -= value; }

        public event Action<Occupant, LatchRoom> PlayerJoined { add => playerJoined += Hear(News.Players, value); remove => playerJoined -= value; }
        /// <summary>The same, with true if they have only come into <c>object_range_m</c>.</summary>
        public event Action<Occupant, LatchRoom, bool> PlayerJoinedWithRange { add => playerJoinedWithRange += Hear(News.Players, value); remove => playerJoinedWithRange -= value; }
        public event Action<Occupant, LatchRoom> PlayerLeft { add => playerLeft += Hear(News.Players, value); remove => playerLeft -= value; }
        /// <summary>The same, with true if they have only gone out of <c>object_range_m</c>.</summary>
        public event Action<Occupant, LatchRoom, bool> PlayerLeftWithRange { add => playerLeftWithRange += Hear(News.Players, value); remove => playerLeftWithRange -= value; }
        public event Action<Occupant, LatchRoom> PlayerMoved { add => playerMoved += Hear(News.Poses, value); remove => playerMoved -= value; }

        /// <summary>What anyone holds, wears or shows changed.</summary>
        public event Action<ServerAppearance, LatchRoom> AppearanceChanged { add => appearanceChanged += Hear(News.Appearances, value); remove => appearanceChanged -= value; }
        /// <summary>Anyone's use entered a phase.</summary>
        public event Action<ServerUse, LatchRoom> UseSeen { add => useSeen += Hear(News.Uses, value); remove => useSeen -= value; }
        public event Action<ServerCue> Cue { add => cue += Hear(News.Cues, value); remove => cue -= value; }
        /// <summary>Every event as it came, its pages joined.</summary>
        public event Action<ServerMessage> MessageReceived { add => messageReceived += Hear(News.Message, value); remove => messageReceived -= value; }

        private protected LatchEndpoint(Session session) => Session = session;

        internal Session Session { get; }
        /// <summary>The kinds that have ever had a listener.</summary>
        internal HashSet<News> Heard { get; } = new();

        public ConnectionStatus Status => Session.Connection.Status;
        public Content Content => Session.Content;
        /// <summary>The server's clock, for the <c>ActingSinceMs</c> of other players' uses.</summary>
        public double ServerNowMs => Session.Connection.ServerNowMs;

        /// <summary>The content as text, to pass as <c>SavedContent</c> in a later run. An older server's is null.</summary>
        public string ExportContent() => Content.Export();

        internal void OnStatus(ConnectionStatus status, LatchException error) => StatusChanged?.Invoke(status, error);
        internal void OnContent() => ContentChanged?.Invoke(Content);
        internal void OnRoom(LatchRoom room) => RoomEntered?.Invoke(room);
        internal void OnRules(LatchRoom room) => rulesChanged?.Invoke(room);
        internal void OnSolids(LatchRoom room) => solidsChanged?.Invoke(room);
        internal void OnVars(LatchRoom room) => varsChanged?.Invoke(room);
        internal void OnObject(RoomObject thing, LatchRoom room) => objectChanged?.Invoke(thing, room);
        internal void OnObject(RoomObject thing, LatchRoom room, bool byRange) => objectChangedWithRange?.Invoke(thing, room, byRange);
        internal void OnObjectRemoved(RoomObject thing, LatchRoom room) => objectRemoved?.Invoke(thing, room);
        internal void OnObjectRemoved(RoomObject thing, LatchRoom room, string cause) => objectRemovedWithCause?.Invoke(thing, room, cause);
        internal void OnObjectRemoved(RoomObject thing, LatchRoom room, string cause, bool byRange) => objectRemovedWithRange?.Invoke(thing, room, cause, byRange);
        internal void OnPlayerJoined(Occupant player, LatchRoom room) => playerJoined?.Invoke(player, room);
        internal void OnPlayerJoined(Occupant player, LatchRoom room, bool byRange) => playerJoinedWithRange?.Invoke(player, room, byRange);
        internal void OnPlayerLeft(Occupant player, LatchRoom room) => playerLeft?.Invoke(player, room);
        internal void OnPlayerLeft(Occupant player, LatchRoom room, bool byRange) => playerLeftWithRange?.Invoke(player, room, byRange);
        internal void OnPlayerMoved(Occupant player, LatchRoom room) => playerMoved?.Invoke(player, room);
        internal void OnAppearance(ServerAppearance appearance, LatchRoom room) => appearanceChanged?.Invoke(appearance, room);
        internal void OnUse(ServerUse use, LatchRoom room) => useSeen?.Invoke(use, room);
        internal void OnCue(ServerCue message) => cue?.Invoke(message);
        internal void OnMessage(ServerMessage message) => messageReceived?.Invoke(message);

        T Hear<T>(News news, T listener)
        {
            if (Heard.Add(news) && this is LatchPlayer player) Session.MembersOf(player.Room?.Id)?.NoteListener(player, news);
            return listener;
        }
    }
}
