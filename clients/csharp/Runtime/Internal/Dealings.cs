using System;
using System.Linq;
using Latch.Protocol;

namespace Latch
{
    /// <summary>One player's menu and trade. Unlike a container, neither belongs to a use of theirs.</summary>
    sealed class Dealings
    {
        readonly LatchPlayer player;
        readonly Func<MenuRow, string, bool> passes;
        ServerMenu wholeMenu;
        bool[] passed;

        /// <summary>Without the rows that the game's own conditions fail.</summary>
        public ServerMenu Menu;
        public ServerTrade Trade;

        public Dealings(LatchPlayer player, Func<MenuRow, string, bool> passes) => (this.player, this.passes) = (player, passes);

        public void Show(ServerMenu menu)
        {
            (wholeMenu, passed) = (menu, null);
            FilterMenu();
        }

        public void FilterMenu()
        {
            if (wholeMenu is not ServerMenu whole) return;
            var now = whole.Rows.Select(row => passes(row, whole.Object)).ToArray();
            if (passed != null && now.SequenceEqual(passed)) return;
            passed = now;
            var rows = whole.Rows.Where((_, index) => now[index]).Select(row => row.Json);
            var menu = Menu = now.Contains(false) ? new ServerMenu(whole.Json.With("rows", JsonValue.Array(rows))) : whole;
            Post(() => player.OnMenu(menu, null));
        }

        public void CloseMenu(string cause)
        {
            if (wholeMenu == null) return;
            Menu = wholeMenu = null;
            Post(() => player.OnMenu(null, cause));
        }

        public void Show(ServerTrade trade)
        {
            if (trade.Outcome != null)
            {
                EndTrade(trade);
                return;
            }
            Trade = trade;
            Post(() => player.OnTrade(trade));
        }

        /// <summary>Its last event will not come. If it may have completed, the outcome is left unsaid.</summary>
        public void LoseTrade(string cause, bool mayHaveCompleted)
        {
            if (Trade == null) return;
            EndTrade(new ServerTrade(Trade.Json.With("cause", cause).With("outcome", mayHaveCompleted ? null : Outcomes.Cancelled)));
        }

        void EndTrade(ServerTrade last)
        {
            if (Trade != null) Post(() => player.OnTrade(null));
            Trade = null;
            Post(() => player.OnTradeEnded(last));
        }

        void Post(Action callback) => player.Session.Callbacks.Post(callback);
    }
}
