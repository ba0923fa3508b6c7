using System;
using System.Collections.Generic;
using System.Linq;
using Latch.Protocol;

namespace Latch
{
    /// <summary>How one object looks to one player, after the game's own conditions.</summary>
    sealed class Appearance
    {
        public bool Visible, Usable;
        /// <summary>The game's conditions took a row away.</summary>
        public bool Filtered;
        public string Side, Reason;
        public IReadOnlyList<Row> Rows = Array.Empty<Row>();
    }

    /// <summary>One object near the player. A game's subclass listens to its own events in its constructor.</summary>
    public class ObjectHandle
    {
        Appearance look = new Appearance();
        NearObject pinned;
        float anchorHeight;

        /// <summary>The object came into range. The handle is filled in. <see cref="VisibleChanged"/> and <see cref="UsableChanged"/> follow, even with false.</summary>
        public event Action Entered;
        /// <summary>It left range, or the world. The handle is not used again.</summary>
        public event Action Exited;
        public event Action<bool> VisibleChanged, UsableChanged, FocusChanged;
        public event Action<string> SideChanged;
        /// <summary>The state changed, or a predicted one was shown or rolled back.</summary>
        public event Action<string> StateChanged;
        public event Action<IReadOnlyList<Row>> RowsChanged;
        /// <summary>This player's use of the object entered one of the <see cref="Phases"/>.</summary>
        public event Action<Use, string> PhaseChanged;
        /// <summary>That use finished without completing.</summary>
        public event Action<Use> Interrupted;
        public event Action<LatchException> Refused;

        public LatchPlayer Player { get; internal set; }
        public string Id => Object.Id;
        /// <summary>As last heard.</summary>
        public RoomObject Object { get; internal set; }
        /// <summary>Where a prompt pins. On a player it follows their pose, for which no view is sent.</summary>
        public Vec3 Anchor =>
            Object?.Player == null ? pinned?.Anchor ?? default : new Vec3(Object.Pos.X, Object.Pos.Y + anchorHeight, Object.Pos.Z);
        public bool HasMenu { get; internal set; }
        /// <summary>The object's state, or the one that an optimistic press predicts.</summary>
        public string State { get; private set; }
        public bool Focused { get; private set; }
        public bool Visible => look.Visible;
        public bool Usable => look.Usable;
        /// <summary>Why it is not usable.</summary>
        public string Reason => look.Reason;
        public string Side => look.Side;
        public IReadOnlyList<Row> Rows => look.Rows;

        /// <summary>Merged parts can put several rows on one input: this is the first usable, or else the first.</summary>
        public Row RowFor(string input = Inputs.Interact) =>
            Rows.FirstOrDefault(row => row.Input == input && row.Usable) ?? Rows.FirstOrDefault(row => row.Input == input);

        /// <summary>Presses the row on that input. Completes with null if there is none.</summary>
        public Pending<Use> Press(string input = Inputs.Interact, PressOptions options = null) =>
            RowFor(input) is Row row ? PressRow(row, options) : new Pending<Use>(Callbacks).Settle(null);

        /// <summary>Presses one of its rows, on the attached part that the row names if it names one.</summary>
        public Pending<Use> PressRow(Row row, PressOptions options = null) =>
            Player.Interact(row.Object ?? Id, row.Option, row.Input, options ?? new PressOptions());

        public Pending<ServerMenu> OpenMenu() => Player.OpenMenu(Id);

        Callbacks Callbacks => Player.Session.Callbacks;

        internal void Pin(NearObject entry)
        {
            if (entry != pinned) anchorHeight = entry.Anchor.Y - Object.Pos.Y;
            pinned = entry;
        }

        internal void Show(Appearance next, string state, bool focused, bool entering = false)
        {
            if (SameRows(next.Rows, Rows)) next.Rows = Rows;
            if (entering) Callbacks.Post(() => Entered?.Invoke());
            else if (state != State) Callbacks.Post(() => StateChanged?.Invoke(state));
            if (next.Side != Side) Callbacks.Post(() => SideChanged?.Invoke(next.Side));
            if (entering || next.Visible != Visible) Callbacks.Post(() => VisibleChanged?.Invoke(next.Visible));
            if (entering || next.Usable != Usable) Callbacks.Post(() => UsableChanged?.Invoke(next.Usable));
            if (next.Rows != Rows) Callbacks.Post(() => RowsChanged?.Invoke(next.Rows));
            if (focused != Focused) Callbacks.Post(() => FocusChanged?.Invoke(focused));
            (look, State, Focused) = (next, state, focused);
        }

        internal void Exit()
        {
            Show(new Appearance(), State, false);
            Callbacks.Post(() => Exited?.Invoke());
        }

        internal void OnPhase(Use use, string phase) => PhaseChanged?.Invoke(use, phase);
        internal void OnInterrupted(Use use) => Interrupted?.Invoke(use);
        internal void OnRefused(LatchException error) => Refused?.Invoke(error);

        static bool SameRows(IReadOnlyList<Row> some, IReadOnlyList<Row> others) =>
            some.Count == others.Count && some.Zip(others, (a, b) => a == b || $"{a}" == $"{b}").All(same => same);
    }
}
