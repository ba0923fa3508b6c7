using System;
using System.Collections.Generic;
using System.Linq;

namespace Latch
{
    /// <summary>
    /// Turns one socket's frames, of either wire, into whole messages. docs/wire.md has the format.
    /// After a <see cref="FormatException"/> it is of no more use.
    /// </summary>
    sealed class FrameDecoder
    {
        const int Texts = 1, Message = 2, Poses = 3, View = 4;
        const int Pitches = 181;

        readonly Pages pages = new Pages();
        readonly Budget budget = new Budget();
        // Null until the first binary frame.
        Phrases phrases;
        string[] reasons;
        WireMemory memory;

        /// <summary>The server has sent a binary frame, and so takes binary moves.</summary>
        public bool Compact => memory != null;

        public List<JsonValue> Read(string frame)
        {
            budget.Renew();
            return ParseText(frame).Select(AddPage).Where(message => message != null).ToList();
        }

        public List<JsonValue> Read(byte[] frame)
        {
            budget.Renew();
            var messages = new List<JsonValue>();
            for (var reader = new FrameReader(frame); !reader.Done;)
            {
                if (ReadRecord(reader) is JsonValue message) messages.Add(message);
            }
            return messages;
        }

        static IReadOnlyList<JsonValue> ParseText(string frame)
        {
            try
            {
                return Must.List(JsonValue.Parse(frame)["messages"]);
            }
            catch (FormatException)
            {
                throw new FormatException("what answers there is not a Latch game port");
            }
        }

        JsonValue ReadRecord(FrameReader reader)
        {
            var kind = reader.Byte();
            if (Compact)
            {
                return kind switch
                {
                    Message => AddPage(JsonValue.Parse(phrases.Expand(reader.Bytes()))),
                    Poses => ReadPoses(reader),
                    View => ReadView(reader),
                    _ => throw new FormatException($"a record of kind {kind} does not belong"),
                };
            }
            if (kind != Texts) throw new FormatException("no phrases came");
            var texts = JsonValue.Parse(new Phrases(Array.Empty<string>(), budget).Expand(reader.Bytes()));
            phrases = new Phrases(Must.List(texts["phrases"]).Select(Must.Text), budget);
            reasons = Must.List(texts["reasons"]).Select(Must.Text).ToArray();
            memory = new WireMemory(budget);
            return null;
        }

        JsonValue AddPage(JsonValue page)
        {
            var message = pages.Add(Must.Object(page));
            if (message != null) memory?.Complete(message);
            return message;
        }

        static string PlayerOf(KnownRoom room, long handle) =>
            room.Players.GetValueOrDefault(handle) ?? throw new FormatException("a player is unknown");

        static JsonValue Vector(double x, double y, double z) => JsonValue.Array(new JsonValue[] { x, y, z });

        JsonValue ReadPoses(FrameReader reader)
        {
            var room = memory.Room(reader.Uint());
            var poses = new List<JsonValue>();
            long x = 0, y = 0, z = 0;
            for (var count = reader.Uint(); count > 0; count--)
            {
                var head = reader.Uint();
                x += reader.Int();
                z += reader.Int();
                if ((head & 1) != 0) y += reader.Int();
                poses.Add(new JsonValue
                {
                    { "player", PlayerOf(room, head >> 1) },
                    { "pos", Vector(x / 100.0, y / 100.0, z / 100.0) },
                    { "look", Direction(reader.U16()) },
                });
            }
            return new JsonValue { { "type", "poses" }, { "room", room.Id }, { "poses", JsonValue.Array(poses) } };
        }

        static JsonValue Direction(int look)
        {
            var yaw = look / Pitches * Math.PI / 180;
            var pitch = (look % Pitches - 90) * Math.PI / 180;
            return Vector(Rounded(Math.Sin(yaw) * Math.Cos(pitch)), Rounded(Math.Sin(pitch)), Rounded(Math.Cos(yaw) * Math.Cos(pitch)));

            // By way of an integer, which has no -0 for Atan2 to tell apart.
            static double Rounded(double part) => (int)Math.Round(part * 1000) / 1000.0;
        }

        JsonValue ReadView(FrameReader reader)
        {
            var room = memory.Room(reader.Uint());
            var handle = reader.Uint();
            var player = handle == 0 ? null : PlayerOf(room, handle);
            var focus = reader.Uint();

            var texts = new List<string>();
            var near = new List<JsonValue>();
            for (var count = reader.Uint(); count > 0; count--)
            {
                var source = reader.Uint();
                var text = source > 0 ? memory.Recall(player, "view", source - 1) : phrases.Expand(reader.Bytes());
                var entry = Must.Object(JsonValue.Parse(text));
                var status = reader.Uint();
                var reason = status >> 2;
                if (reason > 0 && reason >= reasons.Length) throw new FormatException("a reason is unknown");
                entry.Add("visible", (status & 1) != 0);
                entry.Add("usable", (status & 2) != 0);
                entry.Add("reason", reason > 0 ? reasons[reason] : null);
                texts.Add(text);
                near.Add(entry);
            }
            if (focus > near.Count) throw new FormatException("the focus is not in the view");
            memory.Keep(player, "view", texts);
            if (player != null) room.Hosted.Add(player);
            return new JsonValue
            {
                { "type", "view" },
                { "room", room.Id },
                { "for_player", player },
                { "focus", focus > 0 ? Must.Text(near[(int)focus - 1]["object"]) : JsonValue.Null },
                { "near", JsonValue.Array(near) },
            };
        }
    }
}
