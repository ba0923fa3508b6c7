using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading.Tasks;
using Latch.Protocol;

namespace Latch
{
    public enum ConnectionStatus { Closed, Connecting, Online, Reconnecting }

    /// <summary>One of the two is null.</summary>
    delegate void Answer(ServerReply reply, LatchException error);

    /// <summary>Stays logged in across sockets, and sends again what was not answered.</summary>
    sealed class Connection
    {
        // Trying again would not help, or would fight the newer login.
        static readonly string[] Final =
            { "replaced", "kicked", "too_large", Reasons.Banned, Reasons.Unauthorized, Reasons.Forbidden, Reasons.BadRequest };

        // A longer gap between two polls is a pause, of which only this much counts towards a deadline.
        const double LongestFrameMs = 250;

        sealed class Request
        {
            public long Id;
            public string Type, Player, Key, Text;
            public Answer Answer;
            public Action FollowUp;
            // It waits behind a request that has a follow-up, and has not been sent.
            public bool Held;
            // On the clock of `runningMs`. None for a step in coming online, which lasts only as long as its socket.
            public double? DeadlineMs;
        }

        readonly Session session;
        readonly LatchOptions options;
        readonly Stopwatch clock = Stopwatch.StartNew();
        readonly Random random = new Random(Guid.NewGuid().GetHashCode());
        // Those that are not held are in the order in which they are sent.
        readonly List<Request> requests = new List<Request>();
        // For each player who awaits a follow-up, the requests that they have made since.
        readonly Dictionary<string, List<Request>> held = new();
        readonly Dictionary<string, Func<JsonValue>> moves = new();
        readonly string keyPrefix = Guid.NewGuid().ToString("N");
        string url;
        Wire wire;
        Task<string> token;
        Pending<bool> connected;
        long lastId, lastKey;
        int failures, preparing;
        bool everGreeted;
        double? openAtMs;
        double nextMovesMs, clockOffsetMs, polledAtMs;
        // How long the game has been polling, less its pauses.
        double runningMs;

        public Connection(Session session)
        {
            this.session = session;
            options = session.Options;
            url = options.Url;
        }

        public ConnectionStatus Status { get; private set; }
        public string GuestToken { get; private set; }
        /// <summary>The server's clock, as late as its messages are.</summary>
        public double ServerNowMs => NowMs + clockOffsetMs;
        double NowMs => clock.Elapsed.TotalMilliseconds;

        /// <summary>The first attempt is not repeated, so that a wrong address shows at once.</summary>
        public Pending<bool> Connect()
        {
            if (connected != null) return connected;
            openAtMs = NowMs;
            SetStatus(ConnectionStatus.Connecting);
            return connected = new Pending<bool>(session.Callbacks);
        }

        public void Close(LatchException error = null)
        {
            if (Status == ConnectionStatus.Closed) return;
            var cause = error ?? new LatchException(LatchException.Disconnected, "The connection was closed.");
            DropWire();
            connected.Settle(false, cause);
            connected = null;
            SetStatus(ConnectionStatus.Closed, error);
            Fail(_ => true, cause.Reason, cause.Message);
        }

        /// <param name="followUp">Runs on success. What it asks goes ahead of the player's later requests.</param>
        public void Send(JsonValue message, Answer answer, Action followUp = null)
        {
            var request = Register(message, answer, runningMs + options.RequestTimeoutMs);
            (request.Held, request.FollowUp) = (true, followUp);
            if (Status == ConnectionStatus.Closed)
            {
                const string advice = "Not connected: call Connect() or Join().";
                Settle(request, null, new LatchException(LatchException.Disconnected, advice));
            }
            else
            {
                SendInTurn(request);
            }
        }

        /// <summary>A request that must be answered before the connection counts as online.</summary>
        public void Prepare(JsonValue message, Answer answer)
        {
            preparing++;
            wire.Send(Register(message, Prepared, null).Text);

            void Prepared(ServerReply reply, LatchException error)
            {
                var asked = wire;
                if (error?.Reason is Reasons.Overloaded or Reasons.RateLimited) Lose(error);
                else answer(reply, error);
                if (asked == wire && --preparing == 0) ComeOnline();
            }
        }

        /// <summary>Only each player's latest move is encoded and sent, and all players' in one frame.</summary>
        public void Move(string player, Func<JsonValue> encode)
        {
            if (Status == ConnectionStatus.Online) moves[player] = encode;
        }

        public void ForgetMove(string player) => moves.Remove(player);

        /// <summary>Keys rise in order, which costs the server's index far fewer pages than random ones.</summary>
        public string NewIdempotencyKey() => $"{keyPrefix}{++lastKey:x8}";

        public void Poll()
        {
            var nowMs = NowMs;
            runningMs += Math.Min(nowMs - polledAtMs, LongestFrameMs);
            polledAtMs = nowMs;
            session.Callbacks.Run();
            if (NowMs >= openAtMs) Open();
            while (wire?.Receive() is ServerMessage message)
            {
                Apply(message);
                session.Callbacks.Run();
            }
            wire?.Watch(NowMs);
            if (wire?.Failure != null) Lose(new LatchException(LatchException.Disconnected, $"{url}: {wire.Failure}."));
            if (requests.Count > 0) Fail(IsOverdue, LatchException.Timeout, "No answer came in time.");
            session.Callbacks.Run();
            if (moves.Count > 0 && NowMs >= nextMovesMs) SendMoves();
            wire?.Flush();
        }

        bool IsOverdue(Request request) => runningMs >= request.DeadlineMs;

        void SendInTurn(Request request)
        {
            // From the end, where a new request is, since a host may have thousands unanswered.
            var index = requests.LastIndexOf(request);
            if (index < 0) return;
            if (held.TryGetValue(request.Player, out var waiting))
            {
                waiting.Add(request);
                return;
            }
            request.Held = false;
            requests.RemoveAt(index);
            requests.Add(request);
            if (request.FollowUp != null) held[request.Player] = new List<Request>();
            if (Status != ConnectionStatus.Online || IsOverdue(request)) return;
            // A press is judged from where the player stands now. As JSON, the move shares its frame.
            if (moves.Remove(request.Player, out var move)) wire.Send(move().ToString());
            wire.Send(request.Text);
            wire.Flush();
        }

        void EndHold(string player, Action followUp)
        {
            held.Remove(player, out var waiting);
            followUp?.Invoke();
            waiting.ForEach(SendInTurn);
        }

        void Apply(ServerMessage message)
        {
            try
            {
                Receive(message);
                if (wire?.AtEndOfFrame ?? true) session.FrameEnded();
            }
            catch (ArgumentNullException error)
            {
                // A field that is missing reads as null, and so would be a key of one of the mirrors.
                wire?.Refuse(error);
            }
        }

        void SendMoves()
        {
            foreach (var move in moves.Values) wire.SendMove(move());
            moves.Clear();
            nextMovesMs = NowMs + options.MoveIntervalMs;
        }

        Request Register(JsonValue message, Answer answer, double? deadlineMs)
        {
            message.Add("id", ++lastId);
            var request = new Request
            {
                Id = lastId,
                Type = message["type"].AsString(),
                Player = message["player"].AsString() ?? Session.Self,
                Key = message["idempotency_key"].AsString(),
                Text = message.ToString(),
                Answer = answer,
                DeadlineMs = deadlineMs,
            };
            requests.Add(request);
            return request;
        }

        void Settle(Request request, ServerReply reply, LatchException error)
        {
            if (!requests.Remove(request)) return;
            if (error != null) (error.Request, error.IdempotencyKey) = (request.Type, request.Key);
            try
            {
                request.Answer(error == null ? reply : null, error);
            }
            finally
            {
                if (request.FollowUp != null && !request.Held) EndHold(request.Player, error == null ? request.FollowUp : null);
            }
        }

        void Fail(Predicate<Request> which, string reason, string message)
        {
            foreach (var request in requests.FindAll(which)) Settle(request, null, new LatchException(reason, message));
        }

        void Open()
        {
            string given;
            try
            {
                token ??= options.FetchToken?.Invoke() ?? Task.FromResult(GuestToken ?? options.Token);
                if (!token.IsCompleted) return;
                given = token.GetAwaiter().GetResult();
                wire = new Wire(options.OpenSocket(new Uri(url)), options);
            }
            catch (Exception error)
            {
                Lose(new LatchException(LatchException.Disconnected, $"Could not connect: {error.Message}"));
                return;
            }
            openAtMs = null;
            var guest = given == null ? options.Guest : null;
            // The guest's token may expire once it has done its work, and would then spoil a hello.
            var link = everGreeted || given == null || options.LinkGuest == "" ? null : options.LinkGuest;
            var hello = new JsonValue
            {
                { "type", "hello" },
                { "protocol", 1 },
                { "token", given },
                { "guest", guest },
                { "guest_token", link },
                { "wire", wire.WantsCompact ? "compact" : null },
                { "content_digest", session.Content.Digest },
            };
            Prepare(hello, Greet);
        }

        void Greet(ServerReply hello, LatchException error)
        {
            if (error != null)
            {
                Lose(error);
                return;
            }
            GuestToken = hello.Token;
            everGreeted = true;
            clockOffsetMs = (hello.NowMs ?? 0) - NowMs;
            session.Greeted(hello);
        }

        void ComeOnline()
        {
            failures = 0;
            // One that is overdue fails at the end of this poll, and must not take effect after that.
            foreach (var request in requests.Where(each => !each.Held && !IsOverdue(each))) wire.Send(request.Text);
            SetStatus(ConnectionStatus.Online);
            connected.Settle(true);
        }

        void Receive(ServerMessage message)
        {
            if (message is ServerClosing closing)
            {
                url = closing.Url ?? url;
                Lose(new LatchException(closing.Reason, closing.Message));
            }
            else if (message is ServerReply reply && !reply.Id.IsNull)
            {
                // The sample that was least delayed is the best.
                if (reply.NowMs is long nowMs) clockOffsetMs = Math.Max(clockOffsetMs, nowMs - NowMs);
                var request = requests.Find(each => each.Id == reply.Id.AsLong());
                Settle(request, reply, reply.Ok ? null : new LatchException(reply));
            }
            else
            {
                session.Receive(message);
            }
        }

        void Lose(LatchException error)
        {
            var retry = error.Reason == "moved" || (options.Reconnect && Status != ConnectionStatus.Connecting);
            if (!retry || Final.Contains(error.Reason))
            {
                Close(error);
                return;
            }
            DropWire();
            // Spread out, so that a restarted server is not met by everyone at once.
            var delayMs = Math.Min(options.ReconnectMaxMs, options.ReconnectMinMs * Math.Pow(2, failures++));
            openAtMs = NowMs + delayMs * (0.5 + random.NextDouble() / 2);
            if (Status != ConnectionStatus.Online) return;
            SetStatus(ConnectionStatus.Reconnecting, error);
            // Every other request has a key, or does no more the second time than the first.
            Fail(request => request.Type == "act" && request.Key == null, LatchException.Disconnected, error.Message);
        }

        void DropWire()
        {
            wire?.Dispose();
            (wire, token, openAtMs, preparing) = (null, null, null, 0);
            moves.Clear();
            requests.RemoveAll(request => request.DeadlineMs == null);
        }

        void SetStatus(ConnectionStatus status, LatchException error = null)
        {
            Status = status;
            session.StatusChanged(status, error);
        }
    }
}
