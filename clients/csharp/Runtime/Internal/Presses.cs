using System;
using System.Collections.Generic;
using System.Linq;
using Latch.Protocol;

namespace Latch
{
    /// <summary>Follows one player's presses, from prediction through the server's events to the end.</summary>
    sealed class Presses
    {
        sealed class Press
        {
            public Use Use;
            // Kept, since the object may be gone by the time that its use finishes.
            public ObjectHandle Handle;
            // Null if the use was started elsewhere: by the player's host, say.
            public JsonValue Message;
            public bool AwaitingReply, Shown;
        }

        readonly LatchPlayer player;
        readonly Session session;
        readonly List<Press> live = new List<Press>();
        bool interacting;

        public Presses(LatchPlayer player) => (this.player, session) = (player, player.Session);

        public Use Current => live.FindLast(press => press.Shown)?.Use;

        public Pending<Use> Start(JsonValue message, PressOptions options)
        {
            var pending = new Pending<Use>(session.Callbacks);
            var press = Add(message["object"].AsString(), message["option"].AsString());
            var use = press.Use;
            press.Message = message;
            Ask(press, (_, error) => pending.Settle(error == null ? press.Use : null, Report(press, error)));
            if ((options.Optimistic || options.PredictedState != null) && live.Contains(press) && Current == null)
            {
                use.Learn(new JsonValue { { "duration_ms", player.RowFor(use.Object, use.Option)?.DurationMs } });
                use.ActingSinceMs = session.Connection.ServerNowMs;
                use.PredictedState = options.PredictedState;
                Advance(press, Phases.Started);
                player.Update();
            }
            return pending;
        }

        /// <summary>The use is null if the item's is no hold: the server then starts none.</summary>
        public Pending<T> StartItem<T>(JsonValue message, Func<ServerReply, Use, T> read)
        {
            var pending = new Pending<T>(session.Callbacks);
            var press = Add(null, "use");
            press.Message = message;
            Ask(press, (reply, error) =>
                pending.Settle(error == null ? read(reply, reply.Use == null ? null : press.Use) : default, Report(press, error)));
            return pending;
        }

        public void Receive(ServerUse news)
        {
            var press = live.Find(each => each.Use.Id == news.Use)
                ?? live.Find(each => each.Use.Id == null && each.Use.Object == news.Object && each.Use.Option == news.Option)
                ?? (news.Phase == Phases.Finished ? null : Add(news.Object, news.Option));
            if (press == null) return;
            var use = press.Use;
            use.Id = news.Use;
            use.Learn(news.Json);
            // A predicted bar keeps its head start, unless there is a walk to make first.
            if (news.Phase == Phases.Moving) use.ActingSinceMs = null;
            use.ActingSinceMs ??= news.ActingSinceMs;
            Advance(press, news.Phase, news.Outcome, news.Cause);
        }

        /// <summary>The rest of their events will not come. Repeating a press's key asks how it turned out.</summary>
        public void LoseTrack(string cause)
        {
            foreach (var press in live.FindAll(each => !each.AwaitingReply))
            {
                if (press.Message != null && !press.Use.Committed) Ask(press, (_, _) => { });
                else Advance(press, Phases.Finished, cause: cause);
            }
        }

        Press Add(string objectId, string option)
        {
            var press = new Press { Use = new Use(objectId, option, session), Handle = player.HandleFor(objectId) };
            live.Add(press);
            return press;
        }

        LatchException Report(Press press, LatchException error)
        {
            if (error == null) return null;
            session.Callbacks.Post(() => press.Handle?.OnRefused(error));
            session.Callbacks.Post(() => player.OnRefused(error));
            return error;
        }

        void Ask(Press press, Action<ServerReply, LatchException> done)
        {
            press.AwaitingReply = true;
            session.Connection.Send(press.Message, (reply, error) =>
            {
                press.AwaitingReply = false;
                if (error != null) RollBack(press, error);
                else Confirm(press, reply);
                player.Update();
                done(reply, error);
            });
        }

        void Confirm(Press press, ServerReply reply)
        {
            if (reply.Use == null)
            {
                live.Remove(press);
                return;
            }
            if (live.Find(other => other != press && other.Use.Id == reply.Use) is Press original)
            {
                // The game repeated the key of a use that is still running.
                live.Remove(press);
                press.Use = original.Use;
                return;
            }
            var heard = press.Use.Id == reply.Use;
            press.Use.Id = reply.Use;
            if (!heard || reply.Replayed || reply.Phase == Phases.Finished)
                Advance(press, reply.Phase, reply.Outcome, reply.Cause);
        }

        void RollBack(Press press, LatchException error)
        {
            if (press.Shown) Advance(press, Phases.Finished, cause: error.Reason);
            live.Remove(press);
        }

        void Advance(Press press, string phase, string outcome = null, string cause = null)
        {
            var use = press.Use;
            if (!live.Contains(press) || (press.Shown && use.Phase == phase)) return;
            var handle = press.Handle = player.HandleFor(use.Object) ?? press.Handle;
            press.Shown = true;
            use.Phase = phase;
            use.Committed |= phase is Phases.Committed or Phases.Open || outcome == Outcomes.Completed;
            if (use.Committed) use.PredictedState = null;

            if (phase != Phases.Finished) TellInteracting();
            session.Callbacks.Post(() => handle?.OnPhase(use, phase));
            session.Callbacks.Post(() => player.OnPhase(use, phase));
            if (phase != Phases.Finished) return;

            live.Remove(press);
            use.Outcome = outcome ?? (use.Committed ? Outcomes.Completed : Outcomes.Cancelled);
            use.Cause = cause;
            use.EndedMs = session.Connection.ServerNowMs;
            if (use.Outcome == Outcomes.Cancelled) session.Callbacks.Post(() => handle?.OnInterrupted(use));
            if (use.Id != null) player.CloseWindows(use);
            TellInteracting();
            use.Finished.Settle(use);
        }

        void TellInteracting()
        {
            var now = Current != null;
            if (now != interacting) session.Callbacks.Post(() => player.OnInteracting(now));
            interacting = now;
        }
    }
}
