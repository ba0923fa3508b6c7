using System;
using System.Collections.Generic;
using System.Linq;
using Latch.Protocol;

namespace Latch
{
    /// <summary>What games draw from.</summary>
    public sealed class Content
    {
        readonly Dictionary<string, Item> items = new();
        readonly Dictionary<string, Interactable> interactables = new();
        // Each definition as it came. The game may change the `Json` of those above; the digest names these.
        readonly Dictionary<string, string> itemTexts = new(), interactableTexts = new();

        public long Revision { get; private set; }
        public IReadOnlyDictionary<string, Item> Items => items;
        public IReadOnlyDictionary<string, Interactable> Interactables => interactables;

        /// <summary>With which to ask for only what is newer. Null from an older server.</summary>
        internal string Digest { get; private set; }

        internal void Apply(ServerContent message)
        {
            // Until all is applied, no digest is true of what is here.
            Digest = null;
            if (message.Full)
            {
                items.Clear();
                itemTexts.Clear();
                interactables.Clear();
                interactableTexts.Clear();
            }
            foreach (var item in message.Items) (items[item.Id], itemTexts[item.Id]) = (item, item.ToString());
            foreach (var kind in message.Interactables) (interactables[kind.Id], interactableTexts[kind.Id]) = (kind, kind.ToString());
            (Revision, Digest) = (message.Revision, message.Digest);
        }

        /// <summary>A <c>content</c> message that has everything.</summary>
        internal string Export() => Digest == null ? null
            : $"{{\"type\":\"content\",\"revision\":{(JsonValue)Revision},\"digest\":{(JsonValue)Digest},\"full\":true,"
            + $"\"items\":[{string.Join(",", itemTexts.Values)}],\"interactables\":[{string.Join(",", interactableTexts.Values)}]}}";

        /// <summary>Takes what <see cref="Export"/> gave. If it is damaged, the server sends everything, as without it.</summary>
        internal void Import(string text)
        {
            JsonValue saved;
            try
            {
                saved = JsonValue.Parse(text ?? "null");
            }
            catch (FormatException)
            {
                return;
            }
            var named = new[] { saved["items"], saved["interactables"] }
                .All(list => list.IsArray && list.Items.All(each => each["id"].AsString() != null));
            // The server would refuse a `hello` with any other digest, and so would never replace it.
            var sendable = saved["digest"].AsString() is { Length: > 0 and <= 64 } digest && digest.All(letter => letter is >= '!' and <= '~');
            if (named && sendable && saved["full"].AsBool() && saved["revision"].IsNumber) Apply(new ServerContent(saved));
        }
    }
}
