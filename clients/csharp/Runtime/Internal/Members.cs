using System;
using System.Collections.Generic;
using System.Linq;

namespace Latch
{
    /// <summary>
    /// A connection's players in one room. A host may have thousands there, so each piece of news costs
    /// only those whom it concerns.
    /// </summary>
    sealed class Members
    {
        // With the ids of the objects in each one's view.
        readonly Dictionary<LatchPlayer, string[]> views = new();
        readonly Index<News> byNews = new();
        readonly Index<string> byObject = new();

        public int Count => views.Count;
        public LatchPlayer[] All => views.Keys.ToArray();

        public void Add(LatchPlayer player)
        {
            views[player] = Array.Empty<string>();
            foreach (var news in player.Heard) byNews.Add(news, player);
        }

        public void Remove(LatchPlayer player)
        {
            NoteView(player, Array.Empty<string>());
            views.Remove(player);
            foreach (var news in player.Heard) byNews.Remove(news, player);
        }

        public void NoteListener(LatchPlayer player, News news) => byNews.Add(news, player);

        public void NoteView(LatchPlayer player, string[] objects)
        {
            foreach (var id in views[player]) byObject.Remove(id, player);
            foreach (var id in objects) byObject.Add(id, player);
            views[player] = objects;
        }

        public IEnumerable<LatchPlayer> ListeningTo(News news) => byNews[news];
        public IEnumerable<LatchPlayer> Viewing(string objectId) => byObject[objectId];

        /// <summary>Sets of players by a key. No set is empty.</summary>
        sealed class Index<TKey>
        {
            readonly Dictionary<TKey, HashSet<LatchPlayer>> sets = new();

            public IEnumerable<LatchPlayer> this[TKey key] => sets.GetValueOrDefault(key) ?? Enumerable.Empty<LatchPlayer>();

            public void Add(TKey key, LatchPlayer player)
            {
                if (!sets.TryGetValue(key, out var set)) sets[key] = set = new HashSet<LatchPlayer>();
                set.Add(player);
            }

            public void Remove(TKey key, LatchPlayer player)
            {
                if (sets.TryGetValue(key, out var set) && set.Remove(player) && set.Count == 0) sets.Remove(key);
            }
        }
    }
}
