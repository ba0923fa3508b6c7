using System;
using System.Collections.Generic;
using System.Linq;
using Latch.Protocol;

namespace Latch
{
    /// <summary>One side of a trade: <c>new Offer().Item(id, 3).Amount("credits", 5)</c>.</summary>
    public sealed class Offer
    {
        readonly List<JsonValue> items = new();
        readonly JsonValue amounts = new();

        /// <summary>A carried stack, or <c>count</c> of its units.</summary>
        public Offer Item(string instance, int? count = null)
        {
            items.Add(new JsonValue { { "instance", instance }, { "count", count } });
            return this;
        }

        public Offer Amount(string currency, long amount)
        {
            amounts.Add(currency, amount);
            return this;
        }

        internal JsonValue Fields() => new() { { "items", JsonValue.Array(items) }, { "amounts", amounts } };
    }

    // Menus and trades.
    public partial class LatchPlayer
    {
        readonly Dealings dealings;
        int acceptsPending;

        /// <summary>With null when it closes, and then the server's cause, or <c>left</c> or <c>disconnected</c>.</summary>
        public event Action<ServerMenu, string> MenuChanged;
        /// <summary>It opened or changed, whoever began it. With null when it is over, and <see cref="TradeEnded"/> follows.</summary>
        public event Action<ServerTrade> TradeChanged;
        /// <summary>How it last stood. It has no outcome if the connection was lost after an acceptance.</summary>
        public event Action<ServerTrade> TradeEnded;

        public ServerMenu Menu => dealings.Menu;
        public ServerTrade Trade => dealings.Trade;

        /// <summary>An object's menu, or with null the player's own. Completes with it, unless it shut at once.</summary>
        public Pending<ServerMenu> OpenMenu(string objectId = null) =>
            Request("menu", new JsonValue { { "object", objectId } }, _ => Menu);

        /// <summary>Presses a row of the open menu.</summary>
        public Pending<Use> PressMenuRow(MenuRow row, PressOptions options = null)
        {
            if (Menu != null) return Interact(Menu.Object, row.Option, row.Input, options ?? new PressOptions());
            // Sent with no object, it could press an option of the player's own that has the same name.
            var error = new LatchException(Reasons.NoOption, "No menu is open.");
            Post(() => OnRefused(error));
            return new Pending<Use>(Session.Callbacks).Settle(null, error);
        }

        /// <summary>Replaces this player's side of the trade.</summary>
        public Pending<ServerReply> Offer(Offer offer, string idempotencyKey = null) =>
            Command("offer", Keyed(offer.Fields(), idempotencyKey));

        /// <summary>Give the version that the player was shown, so that they accept nothing unseen.</summary>
        public Pending<ServerReply> Accept(long version, string idempotencyKey = null)
        {
            acceptsPending++;
            var pending = Command("accept", Keyed(new JsonValue { { "version", version } }, idempotencyKey));
            pending.OnCompleted(() => acceptsPending--);
            return pending;
        }

        internal void OnMenu(ServerMenu menu, string cause) => MenuChanged?.Invoke(menu, cause);
        internal void OnTrade(ServerTrade trade) => TradeChanged?.Invoke(trade);
        internal void OnTradeEnded(ServerTrade trade) => TradeEnded?.Invoke(trade);

        bool Passes(MenuRow row, string objectId) =>
            row.Client.Count == 0 || HandleFor(objectId) is not ObjectHandle handle || surroundings.Allows(row.Client, handle);

        MenuRow MenuRowFor(string objectId, string option) =>
            Menu?.Object == objectId ? Menu?.Rows.FirstOrDefault(row => row.Option == option) : null;

        void LoseDealings()
        {
            dealings.CloseMenu(LatchException.Disconnected);
            dealings.LoseTrade(LatchException.Disconnected, acceptsPending > 0 || Trade?.Mine.Accepted == true);
        }
    }
}
