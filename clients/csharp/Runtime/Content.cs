using System.Collections.Generic;
using Latch.Protocol;

namespace Latch
{
    /// <summary>What games draw from.</summary>
    public sealed class Content
    {
        readonly Dictionary<string, Item> items = new();
        readonly Dictionary<string, Interactable> interactables = new();

        public long Revision { get; private set; }
        public IReadOnlyDictionary<string, Item> Items => items;
        public IReadOnlyDictionary<string, Interactable> Interactables => interactables;

        internal void Apply(ServerContent message)
        {
            if (message.Full)
            {
                items.Clear();
                interactables.Clear();
            }
            Revision = message.Revision;
            foreach (var item in message.Items) items[item.Id] = item;
            foreach (var kind in message.Interactables) interactables[kind.Id] = kind;
        }
    }
}
