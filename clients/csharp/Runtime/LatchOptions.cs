using System;
using System.Collections.Generic;
using System.Threading.Tasks;

namespace Latch
{
    public enum WireFormat { Compact, Json }

    public sealed class LatchOptions
    {
        /// <summary>The game port, such as <c>ws://127.0.0.1:7420</c>.</summary>
        public string Url;
        public string Token;
        /// <summary>In place of a token: called before each connection, so that it can renew one.</summary>
        public Func<Task<string>> FetchToken;
        /// <summary>A display name, to play without a token on a server that allows guests.</summary>
        public string Guest;
        /// <summary>With a token: the <c>GuestToken</c> of a guest who has now signed in, and is to keep their things.</summary>
        public string LinkGuest;
        /// <summary>By default a <c>ClientWebSocket</c> or, in a Unity web build, the browser's socket.</summary>
        public Func<Uri, ISocket> OpenSocket;
        /// <summary>How much the default socket keeps for a game that is not polling. At least 65,536.</summary>
        public int InboxLimitBytes = 16 << 20;
        /// <summary>Compact gives way to JSON if the server cannot carry it, or the socket is no <see cref="IBinarySocket"/>.</summary>
        public WireFormat Wire = WireFormat.Compact;
        /// <summary>What <c>ExportContent</c> gave in an earlier run. The server then sends only what has changed.</summary>
        public string SavedContent;

        /// <summary>Answers to <c>client</c> conditions, by name. One without an answer passes.</summary>
        public readonly Dictionary<string, Func<ObjectHandle, bool>> Conditions = new();
        /// <summary>Makes every handle, but for those in <see cref="CreateHandleFor"/>.</summary>
        public Func<ObjectHandle> CreateHandle = () => new ObjectHandle();
        /// <summary>By interactable.</summary>
        public readonly Dictionary<string, Func<ObjectHandle>> CreateHandleFor = new();

        /// <summary>The least time between a player's moves.</summary>
        public int MoveIntervalMs = 100;
        /// <summary>How long a request may wait for its answer: reconnections count, and pauses in polling do not.</summary>
        public int RequestTimeoutMs = 15_000;
        /// <summary>A server that is silent for this long, though pinged, counts as lost.</summary>
        public int SilenceMs = 10_000;
        public bool Reconnect = true;
        /// <summary>The delay before reconnecting starts at the one, and doubles up to the other.</summary>
        public int ReconnectMinMs = 250, ReconnectMaxMs = 5_000;

#if UNITY_WEBGL && !UNITY_EDITOR
        public LatchOptions() => OpenSocket = url => new WebGLSocket(url, InboxLimitBytes);
#else
        public LatchOptions() => OpenSocket = url => new SystemSocket(url, InboxLimitBytes);
#endif

        internal void Check()
        {
            if (InboxLimitBytes < 1 << 16) throw new ArgumentException("InboxLimitBytes must be at least 65,536.");
            if (!Uri.TryCreate(Url, UriKind.Absolute, out var url) || url.Scheme is not ("ws" or "wss"))
                throw new ArgumentException("Url must be ws:// or wss://.");
            if (Token == null && FetchToken == null && Guest == null)
                throw new ArgumentException("Give a Token, a FetchToken or a Guest name.");
            if (!string.IsNullOrEmpty(LinkGuest) && Token == null && FetchToken == null)
                throw new ArgumentException("LinkGuest needs a Token or a FetchToken.");
        }
    }

    /// <summary>One WebSocket, which starts to connect when made. Only the game's thread calls it.</summary>
    public interface ISocket : IDisposable
    {
        /// <summary>Why it has closed, or null while it is connecting or open.</summary>
        string Failure { get; }
        /// <summary>Sends one text message, in order, as soon as the socket is open.</summary>
        void Send(string text);
        /// <summary>Takes the next whole message, also after a failure.</summary>
        bool TryReceive(out string text);
    }

    /// <summary>A socket that also carries binary messages, as the compact wire needs.</summary>
    public interface IBinarySocket : ISocket
    {
        /// <summary>Sends one binary message, in order with the text ones. The array is the socket's to keep.</summary>
        void Send(byte[] bytes);
        /// <summary>Takes the next whole message of either kind, also after a failure. The other is null.</summary>
        bool TryReceive(out string text, out byte[] bytes);
    }
}
