using System;
using System.Collections.Generic;
using System.Linq;
using Latch.Protocol;

namespace Latch
{
    /// <summary>Turns the server's view into handles, with the game's conditions and predictions applied.</summary>
    sealed class Surroundings
    {
        readonly LatchPlayer player;
        readonly LatchOptions options;
        readonly Callbacks callbacks;
        string serverFocus;
        IReadOnlyList<NearObject> near = Array.Empty<NearObject>();

        /// <summary>What the player chose with <c>Configure</c>.</summary>
        public string Detection;
        public IReadOnlyList<ObjectHandle> Handles = Array.Empty<ObjectHandle>();
        public ObjectHandle Focus;
        public IReadOnlyList<Row> Rows = Array.Empty<Row>();

        public Surroundings(LatchPlayer player) =>
            (this.player, options, callbacks) = (player, player.Session.Options, player.Session.Callbacks);

        public void See(string focus, IReadOnlyList<NearObject> objects)
        {
            player.Session.MembersOf(player.Room?.Id)?.NoteView(player, objects.Select(entry => entry.Object).ToArray());
            (serverFocus, near) = (focus, objects);
            Update();
        }

        public void Clear() => See(null, Array.Empty<NearObject>());

        public void Update()
        {
            var seen = new List<(ObjectHandle Handle, Appearance Look)>();
            foreach (var entry in near)
            {
                if (player.Room?.Objects.GetValueOrDefault(entry.Object) is not RoomObject thing) continue;
                var handle = player.Handle(thing.Id) ?? Create(thing);
                (handle.Player, handle.Object, handle.HasMenu) = (player, thing, entry.Menu);
                handle.Pin(entry);
                seen.Add((handle, Filter(handle, entry)));
            }
            var (known, previous) = (Handles, Focus);
            var focus = Focus = ChooseFocus(seen);
            Handles = seen.ConvertAll(each => each.Handle);

            foreach (var handle in known.Except(Handles))
            {
                handle.Exit();
                callbacks.Post(() => player.OnExited(handle));
            }
            foreach (var (handle, look) in seen)
            {
                var predicted = player.Use?.Object == handle.Id ? player.Use.PredictedState : null;
                var entering = !known.Contains(handle);
                // The player hears first, so that its listener can subscribe to the handle in time.
                if (entering) callbacks.Post(() => player.OnEntered(handle));
                handle.Show(look, predicted ?? handle.Object.State, handle == focus, entering);
            }

            var rows = focus?.Rows ?? Array.Empty<Row>();
            if (focus != previous) callbacks.Post(() => player.OnFocus(focus, previous));
            if (rows != Rows) callbacks.Post(() => player.OnRows(rows));
            Rows = rows;
        }

        /// <summary>Whether the game's own conditions let a row be shown.</summary>
        public bool Allows(IEnumerable<string> conditions, ObjectHandle handle) =>
            conditions.All(condition => Passes(condition, handle));

        ObjectHandle Create(RoomObject thing) =>
            callbacks.Ask(options.CreateHandleFor.GetValueOrDefault(thing.Interactable) ?? options.CreateHandle)
            ?? new ObjectHandle();

        Appearance Filter(ObjectHandle handle, NearObject entry)
        {
            var failures = entry.Rows.Select(row => row.Client.Where(condition => !Passes(condition, handle)).ToArray()).ToArray();
            var rows = entry.Rows.Where((_, at) => failures[at].Length == 0).ToArray();
            var offered = entry.Rows.Where((row, at) => failures[at].All(row.ClientUsable.Contains));
            var filtered = rows.Length < entry.Rows.Count;
            var usable = entry.Usable && (!filtered || rows.Any(row => row.Usable));
            return new Appearance
            {
                Filtered = filtered,
                Rows = rows,
                Side = entry.Side,
                Visible = entry.Visible && (!filtered || entry.Menu || offered.Any()),
                Usable = usable,
                Reason = usable == entry.Usable ? entry.Reason : Reasons.ConditionFailed,
            };
        }

        bool Passes(string condition, ObjectHandle handle)
        {
            var negated = condition.StartsWith('!');
            return !options.Conditions.TryGetValue(negated ? condition.Substring(1) : condition, out var answer)
                || callbacks.Ask(() => answer(handle)) != negated;
        }

        /// <summary>The server's choice stands, unless the game's conditions took away what it was chosen for.</summary>
        ObjectHandle ChooseFocus(List<(ObjectHandle Handle, Appearance Look)> seen)
        {
            if (serverFocus == null) return null;
            var chosen = seen.Find(each => each.Handle.Id == serverFocus);
            if (chosen.Look?.Filtered == false) return chosen.Handle;

            // The view does not say what else is aimed at or overlapped.
            var onlyChosen = (Detection ?? player.Room?.Rules.Interactor.Detection) is Detections.Aim or Detections.Overlap;
            var candidates = seen.FindAll(each => !onlyChosen || each.Handle == chosen.Handle);
            return candidates.Find(each => each.Look.Usable).Handle
                ?? candidates.Find(each => each.Look.Visible && (each.Look.Rows.Count > 0 || each.Handle.HasMenu)).Handle;
        }
    }
}
