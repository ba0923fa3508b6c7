using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Latch
{
    /// <summary>
    /// An answer to come. Await it, pass it callbacks, or ignore it. Unlike a task's, its
    /// continuations always run inside <c>Poll()</c>, on the game's thread.
    /// </summary>
    public sealed class Pending<T> : INotifyCompletion
    {
        readonly Callbacks callbacks;
        readonly List<Action> continuations = new List<Action>();

        public bool IsCompleted { get; private set; }
        public T Value { get; private set; }
        public LatchException Error { get; private set; }

        internal Pending(Callbacks callbacks) => this.callbacks = callbacks;

        public void Then(Action<T> succeeded, Action<LatchException> failed = null) => OnCompleted(() =>
        {
            if (Error == null) succeeded?.Invoke(Value);
            else failed?.Invoke(Error);
        });

        public Pending<T> GetAwaiter() => this;

        public void OnCompleted(Action continuation)
        {
            if (IsCompleted) callbacks.Post(continuation);
            else continuations.Add(continuation);
        }

        public T GetResult()
        {
            if (!IsCompleted) throw new InvalidOperationException("There is no answer yet: await it, and call Poll().");
            return Error == null ? Value : throw Error;
        }

        internal Pending<T> Settle(T value, LatchException error = null)
        {
            if (IsCompleted) return this;
            (IsCompleted, Value, Error) = (true, value, error);
            continuations.ForEach(callbacks.Post);
            continuations.Clear();
            return this;
        }
    }
}
