using System;
using System.Collections.Generic;
using System.Linq;
using Latch.Protocol;

namespace Latch
{
    /// <summary>What one player knows. What they can ask for is in the files beside this.</summary>
    public partial class LatchPlayer : LatchEndpoint
    {
        // Set only on a host, whose messages must say whom they are for.
        readonly string acting;
        readonly Surroundings surroundings;
        readonly Presses presses;
        long? epoch;
        bool departed;
        // They have left one room for another, whose snapshot has not come.
        bool travelling;

        /// <summary>Put the player here: after a join, a rejoin, a teleport or a refused move.</summary>
        public event Action<Vec3> Corrected;
        /// <summary>With the server's cause, <c>disconnected</c>, or the reason why a rejoin was refused.</summary>
        public event Action<string, LatchRoom> Left;
        public event Action<ServerInventory> InventoryChanged;
        public event Action<ServerCharacter> CharacterChanged;
        /// <summary>With null when it closes.</summary>
        public event Action<ServerContainer> ContainerChanged;
        /// <summary>With null when it closes.</summary>
        public event Action<ServerDialogue> DialogueChanged;
        /// <summary>An object came into range, or left it.</summary>
        public event Action<ObjectHandle> HandleEntered, HandleExited;
        /// <summary>With the new focus and the previous one, either of which may be null.</summary>
        public event Action<ObjectHandle, ObjectHandle> FocusChanged;
        /// <summary>The prompt to show: the rows of the focus.</summary>
        public event Action<IReadOnlyList<Row>> RowsChanged;
        public event Action<bool> InteractingChanged;
        /// <summary>This player's use entered one of the <see cref="Phases"/>.</summary>
        public event Action<Use, string> PhaseChanged;
        /// <summary>Any request that failed, moves included.</summary>
        public event Action<LatchException> Refused;

        internal LatchPlayer(Session session, string acting) : base(session)
        {
            this.acting = acting;
            surroundings = new Surroundings(this);
            presses = new Presses(this);
            dealings = new Dealings(this, Passes);
            encodeMove = EncodeMove;
            session.Players[Key] = this;
        }

        /// <summary>Null until a client has connected.</summary>
        public string Id => acting ?? Session.Identity;
        public LatchRoom Room { get; private set; }
        /// <summary>The last position reported, or corrected to.</summary>
        public Vec3 Pos { get; private set; }
        public ServerInventory Inventory { get; private set; } = new ServerInventory(JsonValue.Null);
        public ServerCharacter Character { get; private set; } = new ServerCharacter(JsonValue.Null);
        public ServerContainer Container { get; private set; }
        public ServerDialogue Dialogue { get; private set; }
        /// <summary>The objects in range, in focus order.</summary>
        public IReadOnlyList<ObjectHandle> Handles => surroundings.Handles;
        public ObjectHandle Focus => surroundings.Focus;
        public IReadOnlyList<Row> Rows => surroundings.Rows;
        /// <summary>The use that is running or predicted, or null.</summary>
        public Use Use => presses.Current;
        public bool Interacting => Use != null;
        /// <summary>The stack in the selected slot, or null.</summary>
        public Instance Held => Room == null ? null : Reading.InHand(Inventory.Instances, Inventory.Selected, Room.Rules);
        /// <summary>Each currency of the room's rules, and how much of it the player has.</summary>
        public IReadOnlyDictionary<string, long> Balances =>
            Room?.Rules.Attributes.Where(each => each.Value.Ledger).ToDictionary(each => each.Key, each => Balance(each.Key))
            ?? new Dictionary<string, long>();

        /// <summary>The server has them in a room, or soon may.</summary>
        internal bool MayBeJoined => Room != null || travelling || joinsPending > 0;
        string Key => acting ?? Session.Self;

        /// <summary>Null if the object is not in range.</summary>
        public ObjectHandle Handle(string objectId) => Handles.FirstOrDefault(handle => handle.Id == objectId);

        /// <summary>The object's handle or, for a part with <c>merge_rows</c>, the one that shows its rows.</summary>
        public ObjectHandle HandleFor(string objectId) =>
            Handle(objectId) ?? Handles.FirstOrDefault(handle => handle.Rows.Any(row => (row.Object ?? handle.Id) == objectId));

        /// <summary>0 for a currency that the player has never had.</summary>
        public long Balance(string currency) => (long)Character.Attributes.GetValueOrDefault(currency);

        /// <summary>An attribute's maximum, as effects have moved it. Null if it has none.</summary>
        public double? MaxOf(string attribute) =>
            Character.Max.TryGetValue(attribute, out var moved) ? moved : Room?.Rules.Attributes.GetValueOrDefault(attribute)?.Max;

        /// <summary>Asks the game's conditions again. Call it when their answers may have changed.</summary>
        public void Update()
        {
            surroundings.Update();
            dealings.FilterMenu();
        }

        /// <summary>A part and its parent may each have an option of the same name.</summary>
        internal (string Input, long DurationMs)? RowFor(string objectId, string option)
        {
            var handle = HandleFor(objectId);
            if (handle?.Rows.FirstOrDefault(each => each.Option == option && (each.Object ?? handle.Id) == objectId) is Row row)
                return (row.Input, row.DurationMs);
            return MenuRowFor(objectId, option) is MenuRow listed ? (listed.Input, listed.DurationMs) : null;
        }

        internal void Receive(ServerMessage message)
        {
            switch (message)
            {
                case ServerInventory inventory:
                    Inventory = inventory;
                    Post(() => InventoryChanged?.Invoke(inventory));
                    break;
                case ServerCharacter character:
                    Character = character;
                    Post(() => CharacterChanged?.Invoke(character));
                    break;
                case ServerContainer container:
                    Show(container);
                    break;
                case ServerDialogue dialogue:
                    Show(dialogue);
                    break;
                case ServerMenu menu:
                    dealings.Show(menu);
                    break;
                case ServerMenuClosed closed:
                    dealings.CloseMenu(closed.Cause);
                    break;
                case ServerTrade trade:
                    dealings.Show(trade);
                    break;
                case ServerView view:
                    Enter(view.Room);
                    surroundings.See(view.Focus, view.Near);
                    break;
                case ServerCorrection correction:
                    Enter(correction.Room);
                    Place(correction.Pos, correction.Epoch);
                    break;
                case ServerUse use when use.Player == Id:
                    Session.Touch(this);
                    presses.Receive(use);
                    break;
                case ServerLeft left when Room == null || left.Room == Room.Id:
                    Depart(left.Cause);
                    break;
                case ServerReply refusal:
                    Post(() => OnRefused(new LatchException(refusal)));
                    break;
            }
        }

        internal void Enter(string id)
        {
            if (!Session.Rooms.TryGetValue(id ?? "", out var room) || room == Room) return;
            if (room.Id != Room?.Id)
            {
                Depart("travel");
                Session.AddMember(room.Id, this);
            }
            (Room, travelling) = (room, false);
            surroundings.Clear();
            Post(() => OnRoom(room));
        }

        /// <summary>The frame is over.</summary>
        internal void Settle()
        {
            if (departed)
            {
                presses.LoseTrack("left");
                dealings.LoseTrade("left", mayHaveCompleted: false);
            }
            departed = false;
            Update();
        }

        internal void GoOffline()
        {
            CloseWindows();
            LoseDealings();
            presses.LoseTrack(LatchException.Disconnected);
            if (Status == ConnectionStatus.Closed) Depart(LatchException.Disconnected);
            departed = false;
        }

        /// <summary>Closes the container and the dialogue, or only those that one use opened.</summary>
        internal void CloseWindows(Use use = null)
        {
            if (Container != null && (use == null || Container.Object == use.Object)) Show((ServerContainer)null);
            if (Dialogue != null && (use == null || Dialogue.Object == null || Dialogue.Object == use.Object)) Show((ServerDialogue)null);
        }

        internal void OnEntered(ObjectHandle handle) => HandleEntered?.Invoke(handle);
        internal void OnExited(ObjectHandle handle) => HandleExited?.Invoke(handle);
        internal void OnFocus(ObjectHandle focus, ObjectHandle previous) => FocusChanged?.Invoke(focus, previous);
        internal void OnRows(IReadOnlyList<Row> rows) => RowsChanged?.Invoke(rows);
        internal void OnInteracting(bool interacting) => InteractingChanged?.Invoke(interacting);
        internal void OnPhase(Use use, string phase) => PhaseChanged?.Invoke(use, phase);
        internal void OnRefused(LatchException error) => Refused?.Invoke(error);

        void Post(Action callback) => Session.Callbacks.Post(callback);

        void Show(ServerContainer container)
        {
            Container = container;
            Post(() => ContainerChanged?.Invoke(container));
        }

        void Show(ServerDialogue dialogue)
        {
            Dialogue = dialogue;
            Post(() => DialogueChanged?.Invoke(dialogue));
        }

        void Depart(string cause)
        {
            travelling = cause == "travel";
            if (Room is not LatchRoom room) return;
            Session.RemoveMember(room.Id, this);
            Session.Connection.ForgetMove(Key);
            Session.Touch(this);
            (Room, epoch, departed) = (null, null, true);
            CloseWindows();
            dealings.CloseMenu("left");
            surroundings.Clear();
            Post(() => Left?.Invoke(cause, room));
        }

        void Place(Vec3 pos, long? newEpoch)
        {
            Session.Connection.ForgetMove(Key);
            (Pos, epoch) = (pos, newEpoch);
            Room?.Bodies.Follow(Id, pos, null);
            Post(() => Corrected?.Invoke(pos));
        }
    }
}
