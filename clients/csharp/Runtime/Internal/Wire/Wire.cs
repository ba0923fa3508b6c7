using System;
using System.Collections.Generic;
using System.IO;
using System.Text;
using Latch.Protocol;

namespace Latch
{
    /// <summary>One socket: batches what goes out, decodes what comes in, and notices silence.</summary>
    sealed class Wire : IDisposable
    {
        // Well under the server's limit on a frame.
        const int BatchBytes = 24_000, BatchCharacters = BatchBytes / 3;
        const int SilenceChecks = 4;

        readonly ISocket socket;
        // The same socket if the compact wire is wanted, or else null.
        readonly IBinarySocket binary;
        readonly double checkIntervalMs;
        // At most one of the two batches has anything, which keeps moves and requests in order.
        readonly StringBuilder texts = new StringBuilder();
        readonly MemoryStream moves = new MemoryStream();
        readonly BinaryWriter moveWriter;
        readonly FrameDecoder decoder = new FrameDecoder();
        readonly Queue<JsonValue> frame = new Queue<JsonValue>();
        double nextCheckMs;
        int silentChecks;

        public Wire(ISocket socket, LatchOptions options)
        {
            this.socket = socket;
            binary = options.Wire == WireFormat.Compact ? socket as IBinarySocket : null;
            moveWriter = new BinaryWriter(moves);
            checkIntervalMs = (double)options.SilenceMs / SilenceChecks;
        }

        /// <summary>Whether to ask for the compact wire.</summary>
        public bool WantsCompact => binary != null;
        /// <summary>Set once all that came before the failure has been received.</summary>
        public string Failure { get; private set; }
        public bool AtEndOfFrame => frame.Count == 0;

        public void Send(string message)
        {
            if (texts.Length + message.Length > BatchCharacters || moves.Length > 0) Flush();
            texts.Append(texts.Length == 0 ? "{\"messages\":[" : ",").Append(message);
        }

        /// <summary>As <see cref="Send"/>, but in binary where the server takes that.</summary>
        public void SendMove(JsonValue move)
        {
            if (decoder.Compact)
            {
                if (texts.Length > 0 || moves.Length > BatchBytes) Flush();
                if (Moves.Write(moveWriter, move)) return;
            }
            Send(move.ToString());
        }

        public void Flush()
        {
            if (texts.Length > 0) socket.Send(texts.Append("]}").ToString());
            if (moves.Length > 0) binary.Send(moves.ToArray());
            texts.Clear();
            moves.SetLength(0);
        }

        /// <summary>The next whole message, or null.</summary>
        public ServerMessage Receive()
        {
            while (frame.Count == 0)
            {
                if (!TakeFrame()) return null;
            }
            return ServerMessage.Read(frame.Dequeue());
        }

        /// <summary>Nothing more is received.</summary>
        public void Refuse(Exception error)
        {
            Failure = $"a frame cannot be read: {error.Message.TrimEnd('.')}";
            frame.Clear();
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
            byte[] bytes = null;
            if (Failure != null || !(binary != null ? binary.TryReceive(out var text, out bytes) : socket.TryReceive(out text)))
            {
                Failure ??= failure;
                return false;
            }
            silentChecks = 0;
            try
            {
                foreach (var message in bytes != null ? decoder.Read(bytes) : decoder.Read(text ?? "")) frame.Enqueue(message);
            }
            catch (FormatException error)
            {
                Refuse(error);
            }
            return true;
        }
    }
}
