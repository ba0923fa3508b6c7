using System;
using Latch.Protocol;

namespace Latch
{
    public sealed class PressOptions
    {
        /// <summary>Starts the use here and now, and rolls it back if the server refuses.</summary>
        public bool Optimistic;
        /// <summary>Optimistic, and the handle shows this state until the use commits or ends.</summary>
        public string PredictedState;
        /// <summary>One of <see cref="Inputs"/>. By default that of the option's row, or else <c>interact</c>.</summary>
        public string Input;
        /// <summary>The answers to the row's <c>Ask</c>: <c>new JsonValue { { "n", 3 } }</c>.</summary>
        public JsonValue Params;
        /// <summary>Hosts only: one of <see cref="Validations"/>.</summary>
        public string Validation;
        /// <summary>By default a new one. Give your own to make a retry safe across your own restart.</summary>
        public string IdempotencyKey;

        /// <summary>For a press that is sent later, whatever the game does to these meanwhile.</summary>
        internal PressOptions Copy()
        {
            var copy = (PressOptions)MemberwiseClone();
            copy.Params = Params == null ? null : JsonValue.Parse(Params.ToString());
            return copy;
        }
    }

    public sealed class ItemOptions
    {
        public string TargetPlayer, TargetObject;
        /// <summary>The answers to the <c>Ask</c> of the item's use.</summary>
        public JsonValue Params;
        /// <summary>By default a new one. Give your own to make a retry safe across your own restart.</summary>
        public string IdempotencyKey;
    }

    /// <summary>The player's running of one option, or a held use of an item. Every one that starts finishes.</summary>
    public sealed class Use
    {
        readonly Connection connection;

        internal string PredictedState;
        internal double? ActingSinceMs, EndedMs;

        internal Use(string objectId, string option, Session session)
        {
            (Object, Option, connection) = (objectId, option, session.Connection);
            Finished = new Pending<Use>(session.Callbacks);
        }

        /// <summary>Null while the use is only predicted.</summary>
        public string Id { get; internal set; }
        /// <summary>Null for one of the player's own options, and for an item's use.</summary>
        public string Object { get; }
        public string Option { get; }
        public string Phase { get; internal set; } = Phases.Started;
        /// <summary>Whether it has taken effect.</summary>
        public bool Committed { get; internal set; }
        public string Outcome { get; internal set; }
        /// <summary>Why it ended early: the server's cause, the reason for a refusal, or <c>disconnected</c>.</summary>
        public string Cause { get; internal set; }
        /// <summary>All that the server has said of it: the spot, payload, duration and so on.</summary>
        public ServerUse Details { get; private set; } = new ServerUse(new JsonValue());
        /// <summary>Never fails.</summary>
        public Pending<Use> Finished { get; }

        /// <summary>It is being shown, but the server has not agreed yet.</summary>
        public bool Predicted => Id == null && Phase != Phases.Finished;

        /// <summary>How full a hold's bar is, from 0 to 1. A channel has no known end, and stays at 0.</summary>
        public float Progress
        {
            get
            {
                if (Outcome == Outcomes.Completed || Phase == Phases.Open) return 1;
                if (Details.DurationMs is not > 0 || ActingSinceMs == null) return 0;
                var elapsedMs = (EndedMs ?? connection.ServerNowMs) - ActingSinceMs.Value;
                return (float)Math.Clamp(elapsedMs / Details.DurationMs.Value, 0, 1);
            }
        }

        internal void Learn(JsonValue news)
        {
            var all = new JsonValue();
            foreach (var field in Details.Json) all.Add(field.Key, field.Value);
            foreach (var field in news) all.Add(field.Key, field.Value);
            Details = new ServerUse(all);
        }
    }
}
