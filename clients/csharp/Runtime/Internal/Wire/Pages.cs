using System.Collections.Generic;
using System.Linq;

namespace Latch
{
    /// <summary>Holds pages until their last has come, and then joins them all at once.</summary>
    sealed class Pages
    {
        readonly Dictionary<(string, string, string), List<JsonValue>> waiting = new();

        /// <summary>The whole message if this page completes one, or else null.</summary>
        public JsonValue Add(JsonValue page)
        {
            var more = page["more"].AsBool();
            if (!more && waiting.Count == 0) return page;
            page.Add("more", null);
            var type = page["type"].AsString();
            var key = (type, page["room"].AsString(), page["for_player"].AsString());
            if (!waiting.TryGetValue(key, out var pages)) waiting[key] = pages = new List<JsonValue>();
            pages.Add(page);
            if (more) return null;
            waiting.Remove(key);
            // A trade's lists are one level down, in its sides.
            return Join(pages, type == "trade" ? 2 : 1);
        }

        // A page may leave out a list or a map to which it has nothing to add.
        static JsonValue Join(IEnumerable<JsonValue> pages, int depth)
        {
            var whole = new JsonValue();
            foreach (var parts in pages.SelectMany(page => page).GroupBy(member => member.Key, member => member.Value))
            {
                if (depth > 0 && parts.All(part => part.IsArray))
                    whole.Add(parts.Key, JsonValue.Array(parts.SelectMany(part => part.Items)));
                else
                    whole.Add(parts.Key, depth > 0 && parts.All(part => part.IsObject) ? Join(parts, depth - 1) : parts.Last());
            }
            return whole;
        }
    }
}
