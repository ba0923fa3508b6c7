using System;
using System.Collections.Concurrent;
using System.IO;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Latch
{
    /// <summary>
    /// The only code that leaves the game's thread. It reads on while the game loads a scene, so
    /// the server's pings are answered. It stops when the inbox is full, until the game polls again.
    /// </summary>
    sealed class SystemSocket : IBinarySocket
    {
        const int GoodbyeMs = 2_000;

        readonly ClientWebSocket socket = new ClientWebSocket();
        readonly Inbox inbox;
        // Each message is a string or a byte[]. A null asks for the socket to be closed.
        readonly Outbox outbox = new Outbox();
        readonly CancellationTokenSource abort = new CancellationTokenSource();
        volatile string failure;
        volatile bool disposed;

        public SystemSocket(Uri url, int inboxLimitBytes)
        {
            inbox = new Inbox(inboxLimitBytes);
            Task.Run(() => Run(url));
        }

        public int WaitingBytes => inbox.Bytes;
        public string Failure => failure;
        public void Send(string text) => outbox.Add(text);
        public void Send(byte[] bytes) => outbox.Add(bytes);
        public bool TryReceive(out string text) => TryReceive(out text, out _);

        public bool TryReceive(out string text, out byte[] bytes)
        {
            var taken = inbox.TryTake(out bytes, out var isText);
            (text, bytes) = isText ? (Encoding.UTF8.GetString(bytes), null) : ((string)null, bytes);
            return taken;
        }

        public void Dispose()
        {
            disposed = true;
            outbox.Add(null);
            abort.CancelAfter(GoodbyeMs);
        }

        async Task Run(Uri url)
        {
            try
            {
                await socket.ConnectAsync(url, abort.Token);
                // Its hello would log in late, and replace the login of the socket that came after it.
                if (disposed) throw new OperationCanceledException();
                _ = Write();
                await Read();
                failure = "the socket closed";
            }
            catch (Exception error)
            {
                failure = error.GetBaseException().Message.TrimEnd('.');
            }
            finally
            {
                abort.Cancel();
                socket.Dispose();
            }
        }

        async Task Read()
        {
            var buffer = new ArraySegment<byte>(new byte[16 * 1024]);
            var message = new MemoryStream();
            while (true)
            {
                var part = await socket.ReceiveAsync(buffer, abort.Token);
                if (part.MessageType == WebSocketMessageType.Close) return;
                message.Write(buffer.Array, 0, part.Count);
                if (message.Length > inbox.LimitBytes) throw new IOException("a message is larger than InboxLimitBytes");
                if (!part.EndOfMessage) continue;
                await inbox.Add(message.ToArray(), part.MessageType == WebSocketMessageType.Text, abort.Token);
                message.SetLength(0);
            }
        }

        async Task Write()
        {
            try
            {
                while (await outbox.Take(abort.Token) is object message)
                {
                    var bytes = new ArraySegment<byte>(message as byte[] ?? Encoding.UTF8.GetBytes((string)message));
                    var type = message is string ? WebSocketMessageType.Text : WebSocketMessageType.Binary;
                    await socket.SendAsync(bytes, type, true, abort.Token);
                }
                await socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, "", abort.Token);
            }
            catch (Exception)
            {
                // The reader reports the failure, once it has had the time to read any `closing`.
                abort.CancelAfter(GoodbyeMs);
            }
        }

        /// <summary>One thread adds, and one takes.</summary>
        sealed class Inbox
        {
            // Roughly what an array and its place in the queue cost, so that tiny messages count too.
            const int OverheadBytes = 48;

            public readonly int LimitBytes;
            readonly ConcurrentQueue<(byte[] Message, bool IsText)> messages = new();
            // Signalled when a message is taken.
            readonly SemaphoreSlim taken = new SemaphoreSlim(0, 1);
            int bytes;

            public Inbox(int limitBytes) => LimitBytes = limitBytes;

            public int Bytes => Volatile.Read(ref bytes);

            /// <summary>Waits until it fits, or the inbox is empty.</summary>
            public async Task Add(byte[] message, bool isText, CancellationToken cancellation)
            {
                var cost = message.Length + OverheadBytes;
                while (Bytes > Math.Max(0, LimitBytes - cost)) await taken.WaitAsync(cancellation);
                Interlocked.Add(ref bytes, cost);
                messages.Enqueue((message, isText));
            }

            public bool TryTake(out byte[] message, out bool isText)
            {
                var any = messages.TryDequeue(out var first);
                (message, isText) = first;
                if (!any) return false;
                Interlocked.Add(ref bytes, -message.Length - OverheadBytes);
                if (taken.CurrentCount == 0) taken.Release();
                return true;
            }
        }

        sealed class Outbox
        {
            readonly ConcurrentQueue<object> messages = new ConcurrentQueue<object>();
            readonly SemaphoreSlim count = new SemaphoreSlim(0);

            public void Add(object message)
            {
                messages.Enqueue(message);
                count.Release();
            }

            public async Task<object> Take(CancellationToken cancellation)
            {
                await count.WaitAsync(cancellation);
                messages.TryDequeue(out var message);
                return message;
            }
        }
    }
}
