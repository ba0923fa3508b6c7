using System;
using System.Collections.Generic;
using System.Linq;
using Latch.Protocol;

namespace Latch
{
    public sealed class Occupant
    {
        public string Id { get; internal set; }
        public string Name { get; internal set; }
        public Vec3 Pos { get; internal set; }
        public Vec3 Look { get; internal set; }
    }

    /// <summary>Raises an event, in the next poll, on everyone who is to hear it.</summary>
    delegate void Announce(News news, Action<LatchEndpoint> raise);

    /// <summary>A mirror of one room. Each snapshot makes a new one.</summary>
    public sealed class LatchRoom
    {
        readonly Dictionary<string, RoomObject> objects = new();
        readonly Dictionary<string, Occupant> players = new();
        readonly Dictionary<string, ServerUse> uses = new();
        readonly Dictionary<string, ServerAppearance> appearances = new();

        internal readonly Bodies Bodies = new();

        internal LatchRoom(ServerRoom start) => (Id, Layout, Rules) = (start.Room, start.Layout, start.Rules);

        public string Id { get; }
        public string Layout { get; }
        public Rules Rules { get; private set; }
        public IReadOnlyList<Solid> Solids { get; private set; } = Array.Empty<Solid>();
        public IReadOnlyDictionary<string, JsonValue> Vars { get; private set; } = new Dictionary<string, JsonValue>();
        public IReadOnlyDictionary<string, RoomObject> Objects => objects;
        public IReadOnlyDictionary<string, Occupant> Players => players;
        /// <summary>The uses that are running, by player.</summary>
        public IReadOnlyDictionary<string, ServerUse> Uses => uses;
        /// <summary>By player. One who has had nothing to show has none.</summary>
        public IReadOnlyDictionary<string, ServerAppearance> Appearances => appearances;

        /// <summary>The stack that a player has in hand, or null.</summary>
        public Instance HeldBy(string player) =>
            appearances.TryGetValue(player, out var seen) ? Reading.InHand(seen.Instances, seen.Selected, Rules) : null;

        /// <summary>The object that a player is, or null if the rules make them none. It follows their pose.</summary>
        public RoomObject ObjectOf(string player) => Bodies.Of(player);

        /// <summary>The ids of those that applying the message will add, change or remove.</summary>
        internal IEnumerable<string> ObjectsChangedBy(ServerMessage message) => message switch
        {
            ServerObjects change => change.Set.Select(thing => thing.Id).Concat(change.Removed),
            ServerPlayers change => change.Left.Select(player => ObjectOf(player)?.Id).Where(id => id != null),
            _ => Enumerable.Empty<string>(),
        };

        internal void Apply(ServerMessage message, Announce announce)
        {
            switch (message)
            {
                case ServerRules edit:
                    Rules = edit.Rules;
                    announce(News.Room, hearer => hearer.OnRules(this));
                    break;
                case ServerSolids edit:
                    Solids = edit.Solids;
                    announce(News.Room, hearer => hearer.OnSolids(this));
                    break;
                case ServerVars change:
                    Vars = change.Vars;
                    announce(News.Room, hearer => hearer.OnVars(this));
                    break;
                case ServerObjects change:
                    Apply(change, announce);
                    break;
                case ServerPlayers change:
                    Apply(change, announce);
                    break;
                case ServerPoses change:
                    foreach (var pose in change.Poses) Move(pose.Player, pose.Pos, pose.Look, announce);
                    break;
                case ServerAppearance appearance when players.ContainsKey(appearance.Player):
                    appearances[appearance.Player] = appearance;
                    announce(News.Appearances, hearer => hearer.OnAppearance(appearance, this));
                    break;
                case ServerUse use:
                    if (use.Phase == Phases.Finished) uses.Remove(use.Player);
                    else uses[use.Player] = use;
                    announce(News.Uses, hearer => hearer.OnUse(use, this));
                    break;
            }
        }

        void Apply(ServerObjects change, Announce announce)
        {
            foreach (var id in change.Removed) RemoveObject(id, change.Causes.GetValueOrDefault(id), change.ByRange, announce);
            foreach (var thing in change.Set)
            {
                objects[thing.Id] = thing;
                Bodies.Add(thing);
                announce(News.Objects, hearer => hearer.OnObject(thing, this));
                announce(News.Objects, hearer => hearer.OnObject(thing, this, change.ByRange));
            }
        }

        void RemoveObject(string id, string cause, bool byRange, Announce announce)
        {
            if (!objects.Remove(id, out var gone)) return;
            Bodies.Remove(gone);
            announce(News.Objects, hearer => hearer.OnObjectRemoved(gone, this));
            announce(News.Objects, hearer => hearer.OnObjectRemoved(gone, this, cause));
            announce(News.Objects, hearer => hearer.OnObjectRemoved(gone, this, cause, byRange));
        }

        void Apply(ServerPlayers change, Announce announce)
        {
            var returning = new HashSet<string>(change.Joined.Select(joined => joined.Player));
            foreach (var id in change.Left)
            {
                uses.Remove(id);
                appearances.Remove(id);
                Bodies.ForgetPose(id);
                if (ObjectOf(id) is RoomObject body && !returning.Contains(id))
                    RemoveObject(body.Id, change.ByRange ? "out_of_range" : "left", change.ByRange, announce);
                if (!players.Remove(id, out var gone)) continue;
                announce(News.Players, hearer => hearer.OnPlayerLeft(gone, this));
                announce(News.Players, hearer => hearer.OnPlayerLeft(gone, this, change.ByRange));
            }
            foreach (var joined in change.Joined)
            {
                var player = new Occupant { Id = joined.Player, Name = joined.Name, Pos = joined.Pos, Look = joined.Look };
                if (!players.TryAdd(player.Id, player))
                {
                    Move(player.Id, player.Pos, player.Look, announce);
                    continue;
                }
                if (change.ByRange) Bodies.Follow(player.Id, player.Pos, player.Look);
                announce(News.Players, hearer => hearer.OnPlayerJoined(player, this));
                announce(News.Players, hearer => hearer.OnPlayerJoined(player, this, change.ByRange));
            }
        }

        void Move(string id, Vec3 pos, Vec3 look, Announce announce)
        {
            // Poses may overtake the news that a player came.
            if (!players.TryGetValue(id, out var player)) return;
            (player.Pos, player.Look) = (pos, look);
            Bodies.Follow(id, pos, look);
            announce(News.Poses, hearer => hearer.OnPlayerMoved(player, this));
        }
    }
}
