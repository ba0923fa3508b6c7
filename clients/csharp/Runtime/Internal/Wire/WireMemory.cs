using System;
using System.Collections.Generic;
using System.Linq;

namespace Latch
{
    sealed class KnownRoom
    {
        public string Id;
        public long Handle;
        /// <summary>Ids by handle. The server hands out the same handles again, so this stays small.</summary>
        public readonly Dictionary<long, string> Players = new();
        /// <summary>By id.</summary>
        public readonly Dictionary<string, string> Objects = new();
        /// <summary>Those of a host's players who are there.</summary>
        public HashSet<string> Hosted;
    }

    /// <summary>
    /// What came earlier on a compact socket, and may be referred to. Values are kept as JSON text and
    /// parsed for each use, so no two messages share anything, and a game may change what it is given.
    /// </summary>
    sealed class WireMemory
    {
        const long NoHandle = -1;

        readonly Dictionary<string, KnownRoom> rooms = new();
        readonly Dictionary<long, KnownRoom> roomsByHandle = new();
        // By `for_player`, and then by the type of the message.
        readonly Dictionary<string, Dictionary<string, List<string>>> lists = new();
        readonly Budget budget;

        public WireMemory(Budget budget) => this.budget = budget;

        public KnownRoom Room(long handle) =>
            roomsByHandle.GetValueOrDefault(handle) ?? throw new FormatException("a room is unknown");

        /// <summary>One element of the list in that player's last message of that type.</summary>
        public string Recall(string player, string type, long place)
        {
            var list = lists.GetValueOrDefault(player ?? Session.Self)?.GetValueOrDefault(type);
            if (list == null || place >= list.Count) throw new FormatException("an element is unknown");
            budget.Spend(list[(int)place].Length);
            return list[(int)place];
        }

        public void Keep(string player, string type, List<string> list)
        {
            player ??= Session.Self;
            if (!lists.TryGetValue(player, out var byType)) lists[player] = byType = new();
            byType[type] = list;
        }

        /// <summary>Makes a message, whose pages are joined, what the JSON wire would have sent, and notes it.</summary>
        public void Complete(JsonValue message)
        {
            var (type, player) = (message["type"].AsString(), message["for_player"].AsString());
            if (type == "room") StartRoom(message);
            var room = rooms.GetValueOrDefault(message["room"].AsString() ?? "");
            if (type is "inventory" or "container") CompleteList(message, "instances");
            else if (type == "menu") CompleteList(message, "rows");
            else if (type == "objects") CompleteObjects(message, room);
            else if (type == "players") NotePlayers(message, room);
            else if (type == "view") Keep(player, type, Must.List(message["near"]).Select(TextOf).ToList());

            if (player == null) return;
            if (type != "left")
            {
                // A join's reply, or a travel's correction: only a player who is there is told of a room.
                room?.Hosted.Add(player);
                return;
            }
            if (message["cause"].AsString() != "travel") lists.Remove(player);
            if (room != null && room.Hosted.Remove(player) && room.Hosted.Count == 0) Forget(room);
        }

        void StartRoom(JsonValue message)
        {
            var id = Must.Text(message["room"]);
            var before = rooms.GetValueOrDefault(id);
            var room = new KnownRoom { Id = id, Handle = TakeHandle(message), Hosted = before?.Hosted ?? new() };
            Forget(before);
            Forget(roomsByHandle.GetValueOrDefault(room.Handle));
            rooms[id] = roomsByHandle[room.Handle] = room;
        }

        void Forget(KnownRoom room)
        {
            if (room == null) return;
            rooms.Remove(room.Id);
            roomsByHandle.Remove(room.Handle);
        }

        void CompleteObjects(JsonValue message, KnownRoom room)
        {
            foreach (var id in Must.List(message["removed"])) room?.Objects.Remove(Must.Text(id));
            message.Add("set", JsonValue.Array(Must.List(message["set"]).Select(sent =>
            {
                var thing = Must.Object(sent).Has("interactable") ? sent : Changed(room, sent);
                if (room != null) room.Objects[Must.Text(thing["id"])] = thing.ToString();
                return thing;
            })));
        }

        JsonValue Changed(KnownRoom room, JsonValue changes)
        {
            var before = room?.Objects.GetValueOrDefault(Must.Text(changes["id"])) ?? throw new FormatException("an object is unknown");
            budget.Spend(before.Length);
            var thing = JsonValue.Parse(before);
            foreach (var (name, value) in changes) thing.Add(name, name == "state" ? value : value.OrNull);
            return thing;
        }

        void CompleteList(JsonValue message, string name)
        {
            var (type, player) = (message["type"].AsString(), message["for_player"].AsString());
            var texts = new List<string>();
            foreach (var element in Must.List(message[name]))
            {
                if (!element.IsArray)
                {
                    texts.Add(TextOf(element));
                    continue;
                }
                var run = element.Items;
                if (run.Count != 2 || !run.All(IsUint)) throw new FormatException("a run of elements is malformed");
                for (long taken = 0; taken < run[1].AsLong(); taken++) texts.Add(Recall(player, type, run[0].AsLong() + taken));
            }
            Keep(player, type, texts);
            message.Add(name, JsonValue.Array(texts.Select(JsonValue.Parse)));
        }

        static void NotePlayers(JsonValue message, KnownRoom room)
        {
            foreach (var joined in Must.List(message["joined"]))
            {
                var handle = TakeHandle(Must.Object(joined));
                if (room != null) room.Players[handle] = joined["player"].AsString();
            }
        }

        static long TakeHandle(JsonValue fields)
        {
            var handle = fields["handle"];
            fields.Add("handle", null);
            return IsUint(handle) ? handle.AsLong() : NoHandle;
        }

        static bool IsUint(JsonValue value) =>
            value.IsNumber && value.AsDouble() is >= 0 and <= uint.MaxValue && value.AsDouble() % 1 == 0;

        static string TextOf(JsonValue value) => Must.Object(value).ToString();
    }

    /// <summary>Where the wire allows only one kind of value. <see cref="JsonValue"/> itself reads any other as empty.</summary>
    static class Must
    {
        public static IReadOnlyList<JsonValue> List(JsonValue value) => value.IsArray ? value.Items : throw new FormatException("a list is missing");
        public static JsonValue Object(JsonValue value) => value.IsObject ? value : throw new FormatException("an object is missing");
        public static string Text(JsonValue value) => value.AsString() ?? throw new FormatException("a text is missing");
    }
}
