using System;
using Latch.Protocol;

namespace Latch
{
    /// <summary>A refusal, or a request that got no answer.</summary>
    public sealed class LatchException : Exception
    {
        /// <summary>After these two, the request may or may not have taken effect.</summary>
        public const string Timeout = "timeout", Disconnected = "disconnected";

        /// <summary>One of <see cref="Reasons"/>, why the server closed the socket, or one of the two above.</summary>
        public string Reason { get; }
        /// <summary>The refusal, with its reason tag and detail. Null if the server gave none.</summary>
        public ServerReply Reply { get; }
        /// <summary>The type of the message that failed.</summary>
        public string Request { get; internal set; }
        /// <summary>Send the same request with this key to learn its outcome, with no second effect.</summary>
        public string IdempotencyKey { get; internal set; }

        internal LatchException(string reason, string message) : base(message) => Reason = reason;

        internal LatchException(ServerReply reply) : this(reply.Reason, reply.Message)
        {
            Reply = reply;
            Request = reply.Request;
        }
    }
}
