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
    /// The only code that leaves the game's thread. A receive is always pending, so the server's
    /// pings are answered even while the game loads a scene.
    /// </summary>
    sealed class SystemSocket : IBinarySocket
    {
        const int GoodbyeMs = 2_000;

        readonly ClientWebSocket socket = new ClientWebSocket();
        // Each message is a string or a byte[].
        readonly ConcurrentQueue<object> inbox = new ConcurrentQueue<object>();
        // Likewise, but a null asks for the socket to be closed.
        readonly Outbox outbox = new Outbox();
        readonly CancellationTokenSource abort = new CancellationTokenSource();
        volatile string failure;

        public SystemSocket(Uri url) => Task.Run(() => Run(url));

        public string Failure => failure;
        public void Send(string text) => outbox.Add(text);
        public void Send(byte[] bytes) => outbox.Add(bytes);
        public bool TryReceive(out string text) => TryReceive(out text, out _);

        public bool TryReceive(out string text, out byte[] bytes)
        {
            var taken = inbox.TryDequeue(out var message);
            (text, bytes) = (message as string, message as byte[]);
            return taken;
        }

        public void Dispose()
        {
            outbox.Add(null);
            abort.CancelAfter(GoodbyeMs);
        }

        async Task Run(Uri url)
        {
            try
            {
                await socket.ConnectAsync(url, abort.Token);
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
                if (!part.EndOfMessage) continue;
                if (part.MessageType == WebSocketMessageType.Binary) inbox.Enqueue(message.ToArray());
                else inbox.Enqueue(Encoding.UTF8.GetString(message.GetBuffer(), 0, (int)message.Length));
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
