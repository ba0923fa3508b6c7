#if UNITY_WEBGL && !UNITY_EDITOR
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Latch
{
    /// <summary>The browser's WebSocket, through LatchSocket.jslib. A web build has no <c>ClientWebSocket</c> and no threads.</summary>
    sealed class WebGLSocket : IBinarySocket
    {
        readonly int id;

        public WebGLSocket(Uri url, int inboxLimitBytes)
        {
            var address = Encoding.UTF8.GetBytes(url.AbsoluteUri);
            id = LatchSocketOpen(inboxLimitBytes, address, address.Length);
        }

        public string Failure => LatchSocketFailure(id) switch
        {
            0 => null,
            -1 => "the browser refused the address; a page from https needs wss",
            -2 => "more than InboxLimitBytes came while the game was not polling",
            var code => $"the socket closed, with code {code}",
        };

        public void Send(byte[] bytes) => LatchSocketSendBinary(id, bytes, bytes.Length);

        public void Send(string text)
        {
            var bytes = Encoding.UTF8.GetBytes(text);
            LatchSocketSendText(id, bytes, bytes.Length);
        }

        public bool TryReceive(out string text) => TryReceive(out text, out _);

        public bool TryReceive(out string text, out byte[] bytes)
        {
            (text, bytes) = (null, null);
            var size = LatchSocketNextSize(id);
            if (size < 0) return false;
            var message = new byte[size];
            if (LatchSocketTake(id, message, size) == 1) text = Encoding.UTF8.GetString(message);
            else bytes = message;
            return true;
        }

        public void Dispose() => LatchSocketClose(id);

        [DllImport("__Internal")] static extern int LatchSocketOpen(int inboxLimitBytes, byte[] url, int size);
        [DllImport("__Internal")] static extern int LatchSocketFailure(int id);
        [DllImport("__Internal")] static extern void LatchSocketSendText(int id, byte[] text, int size);
        [DllImport("__Internal")] static extern void LatchSocketSendBinary(int id, byte[] bytes, int size);
        [DllImport("__Internal")] static extern int LatchSocketNextSize(int id);
        [DllImport("__Internal")] static extern int LatchSocketTake(int id, [Out] byte[] message, int size);
        [DllImport("__Internal")] static extern void LatchSocketClose(int id);
    }
}
#endif
