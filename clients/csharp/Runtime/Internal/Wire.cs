using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using Latch.Protocol;

namespace Latch
{
    /// <summary>One socket: batches what goes out, joins the pages of what comes in, and notices silence.</summary>
    sealed class Wire : IDisposable
    {
        // At three bytes a character, still under the server's limit on a frame.
        const int BatchCharacters = 8_000;
        const int SilenceChecks = 4;

        readonly ISocket socket;
        readonly double checkIntervalMs;
        readonly StringBuilder batch = new StringBuilder();
        readonly Queue<JsonValue> frame = new Queue<JsonValue>();
        readonly Dictionary<(string, string, string), JsonValue> pages = new();
        double nextCheckMs;
        int silentChecks;

        public Wire(ISocket socket, int silenceMs)
        {
            this.socket = socket;
            checkIntervalMs = (double)silenceMs / SilenceChecks;
        }

        /// <summary>Set once all that came before the failure has been received.</summary>
        public string Failure { get; private set; }
        public bool AtEndOfFrame => frame.Count == 0;

        public void Send(string message)
        {
            if (batch.Length + message.Length > BatchCharacters) Flush();
            batch.Append(batch.Length == 0 ? "{\"messages\":[" : ",").Append(message);
        }

        public void Flush()
        {
            if (batch.Length > 0) socket.Send(batch.Append("]}").ToString());
            batch.Clear();
        }

        /// <summary>The next whole message, or null.</summary>
        public ServerMessage Receive()
        {
            while (frame.Count > 0 || TakeFrame())
            {
                if (frame.TryDequeue(out var page) && Assemble(page)) return ServerMessage.Read(page);
            }
            return null;
        }

        /// <summary>Counts checks, not time: a game that stopped polling has not met a silent server.</summary>
        public void Watch(double nowMs)
        {
            if (nowMs < nextCheckMs) return;
            nextCheckMs = nowMs + checkIntervalMs;
            if (++silentChecks > SilenceChecks) Failure ??= "the server went silent";
            else if (silentChecks == SilenceChecks / 2) Send("{\"type\":\"ping\",\"id\":0}");
        }

        public void Dispose()
        {
            Flush();
            socket.Dispose();
        }

        bool TakeFrame()
        {
            var failure = socket.Failure;
            if (Failure != null || !socket.TryReceive(out var text))
            {
                Failure ??= failure;
                return false;
            }
            silentChecks = 0;
            var messages = ParseFrame(text);
            if (!messages.IsArray) Failure = "what answers there is not a Latch game port";
            foreach (var message in messages.Items) frame.Enqueue(message);
            return true;
        }

        static JsonValue ParseFrame(string text)
        {
            try
            {
                return JsonValue.Parse(text)["messages"];
            }
            catch (FormatException)
            {
                return JsonValue.Null;
            }
        }

        /// <summary>Adds the lists and maps of earlier pages to this one's. True if it is the last.</summary>
        bool Assemble(JsonValue page)
        {
            var key = (page["type"].AsString(), page["room"].AsString(), page["for_player"].AsString());
            if (pages.Remove(key, out var earlier)) Join(earlier, page);
            if (!page["more"].AsBool()) return true;
            pages[key] = page;
            return false;
        }

        static void Join(JsonValue earlier, JsonValue page)
        {
            foreach (var list in earlier.Where(field => field.Value.IsArray))
                page.Add(list.Key, JsonValue.Array(list.Value.Items.Concat(page[list.Key].Items)));
            // A page may leave out a map to which it has nothing to add.
            foreach (var map in earlier.Where(field => field.Value.Any()))
            {
                // A trade's lists are one level down, in its sides.
                if (page["type"].AsString() == "trade") Join(map.Value, page[map.Key]);
                foreach (var member in page[map.Key]) map.Value.Add(member.Key, member.Value);
                page.Add(map.Key, map.Value);
            }
        }
    }
}
