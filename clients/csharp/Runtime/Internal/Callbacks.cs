using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;

namespace Latch
{
    /// <summary>
    /// The game's listeners, waiting for <c>Poll()</c>. They run between messages, so one that
    /// throws leaves nothing half done, and the rest run in the next poll.
    /// </summary>
    sealed class Callbacks
    {
        readonly Queue<Action> waiting = new Queue<Action>();

        public void Post(Action callback) => waiting.Enqueue(callback);

        public void Run()
        {
            while (waiting.Count > 0) waiting.Dequeue()();
        }

        /// <summary>For the game's code whose answer is needed now. What it throws is thrown later.</summary>
        public T Ask<T>(Func<T> question)
        {
            try
            {
                return question();
            }
            catch (Exception error)
            {
                Post(ExceptionDispatchInfo.Capture(error).Throw);
                return default;
            }
        }
    }
}
