using System;
using System.Collections.Generic;
using System.Linq;
using Latch.Protocol;

namespace Latch
{
    public sealed class JoinOptions
    {
        /// <summary>Makes the room, if there is none and this layout is <c>on_demand</c>.</summary>
        public string Layout;
        /// <summary>False for a game with its own movement sync.</summary>
        public bool Poses = true;
        /// <summary>Goes back to wherever the player has travelled, if their place is still kept.</summary>
        public bool Resume;
        /// <summary>Hosts only: what to call the player, and the group of a room that this makes.</summary>
        public string Name, Group;
    }

    /// <summary>Where to transfer to. Without a slot, items top up stacks and then fill free slots.</summary>
    public sealed class Destination
    {
        internal readonly JsonValue Json;

        Destination(string type, string section, int? slot, string bag = null) =>
            Json = new JsonValue { { "type", type }, { "instance", bag }, { "section", section }, { "slot", slot } };

        public static Destination Carried(string section = null, int? slot = null) => new("carried", section, slot);
        /// <summary>Whatever is open: a container, a store, or what another player carries.</summary>
        public static Destination Container(int? slot = null) => new("container", null, slot);
        public static Destination ContainerSection(string section, int? slot = null) => new("container", section, slot);
        public static Destination Stash(int? slot = null) => new("stash", null, slot);
        /// <summary>Inside the instance with that id, which is carried or in what is open.</summary>
        public static Destination Item(string bag, string section = null, int? slot = null) => new("item", section, slot, bag);
    }

    public partial class LatchPlayer
    {
        readonly Func<JsonValue> encodeMove;
        JsonValue lastJoin;
        Vec3? lastLook, lastCamera;
        string tracking;
        int joinsPending, leavesPending;

        /// <summary>Connects if need be, and completes once the room's snapshot is whole.</summary>
        public Pending<LatchRoom> Join(string room, JoinOptions options = null)
        {
            options ??= new JoinOptions();
            Session.Connection.Connect();
            var fields = new JsonValue
            {
                { "room", room },
                { "layout", options.Layout },
                { "poses", options.Poses },
                { "resume", options.Resume },
                { "name", options.Name },
                { "group", options.Group },
            };
            joinsPending++;
            var pending = Request("join", fields, reply =>
            {
                lastJoin = fields;
                Arrive(reply);
                return Room;
            });
            pending.OnCompleted(() => joinsPending--);
            return pending;
        }

        public Pending<ServerReply> Leave()
        {
            leavesPending++;
            var pending = Command("leave", new JsonValue(), () => Depart("leave"));
            pending.OnCompleted(() =>
            {
                leavesPending--;
                // After a reconnection, another connection may have the player. This one has them no longer.
                if (pending.Error?.Reason == Reasons.NotJoined) Depart(Reasons.NotJoined);
            });
            return pending;
        }

        /// <summary>Call it every frame: moves are throttled, and the latest goes ahead of any request.</summary>
        public void Move(Vec3 pos, Vec3? look = null, Vec3? camera = null)
        {
            if (epoch == null) return;
            (Pos, lastLook, lastCamera) = (pos, look, camera);
            Room?.Bodies.Follow(Id, pos, look);
            Session.Connection.Move(Key, encodeMove);
        }

        /// <summary>Completes when the use has started. Await its <c>Finished</c> for the end of a hold.</summary>
        /// <remarks>With a null object, the option is one of the player's own.</remarks>
        public Pending<Use> Interact(string objectId, string option, PressOptions options = null) =>
            Interact(objectId, option, RowFor(objectId, option)?.Input, options ?? new PressOptions());

        internal Pending<Use> Interact(string objectId, string option, string rowInput, PressOptions options)
        {
            var input = options.Input ?? rowInput;
            var fields = new JsonValue
            {
                { "object", objectId },
                { "option", option },
                // One spelling of the default, so that a retry by hand is the same request.
                { "input", input == Inputs.Interact ? null : input },
                { "params", Copied(options.Params) },
                { "validation", options.Validation },
            };
            return presses.Start(Message("interact", Keyed(fields, options.IdempotencyKey)), options);
        }

        /// <summary>Key-down: presses the focus's row on that input. Completes with null if there is none.</summary>
        /// <remarks>With <c>on_demand</c> tracking the focus may be stale, so it asks for the view first, and later requests wait for the press.</remarks>
        public Pending<Use> Press(string input = Inputs.Interact, PressOptions options = null)
        {
            if (Room == null || (tracking ?? Room.Rules.Interactor.Tracking) != Trackings.OnDemand) return PressFocus();
            options = options?.Copy();
            var pressed = new Pending<Use>(Session.Callbacks);
            Refresh(() => PressFocus().Then(use => pressed.Settle(use), Fail)).Then(null, Fail);
            return pressed;

            void Fail(LatchException error) => pressed.Settle(null, error);
            Pending<Use> PressFocus() => Focus?.Press(input, options) ?? new Pending<Use>(Session.Callbacks).Settle(null);
        }

        /// <summary>Key-up.</summary>
        public Pending<ServerReply> Release() => Command("release", new JsonValue());

        /// <summary>Closes the open container or dialogue, the menu and the trade.</summary>
        public Pending<ServerReply> Close() => Command("close", new JsonValue());

        /// <param name="only"><c>use</c>, <c>menu</c> or <c>trade</c>.</param>
        public Pending<ServerReply> CloseOnly(string only) => Command("close", new JsonValue { { "only", only } });

        /// <param name="cause"><c>ability</c> or <c>damage</c>.</param>
        public Pending<ServerReply> Cancel(string cause) => Command("cancel", new JsonValue { { "cause", cause } });

        public Pending<ServerReply> Choose(string choice, string idempotencyKey = null) => ChooseWith(choice, null, idempotencyKey);

        /// <summary>For a choice that asks for params.</summary>
        public Pending<ServerReply> ChooseWith(string choice, JsonValue answers, string idempotencyKey = null) =>
            Command("choose", Keyed(new JsonValue { { "choice", choice }, { "params", answers } }, idempotencyKey));

        public Pending<ServerReply> Select(int? slot) =>
            Command("select", new JsonValue { { "slot", (JsonValue)slot ?? JsonValue.Null } });

        /// <summary>Completes once it is used or, if that is a hold, once the hold has started.</summary>
        public Pending<ServerReply> UseItem(
            string instance, string targetPlayer = null, string targetObject = null, string idempotencyKey = null)
        {
            var options = new ItemOptions { TargetPlayer = targetPlayer, TargetObject = targetObject, IdempotencyKey = idempotencyKey };
            return presses.StartItem(ItemMessage(instance, options), (reply, _) => reply);
        }

        /// <summary>As <see cref="UseItem"/>, but takes params, and completes with the use of a hold or with null for any other.</summary>
        public Pending<Use> PressItem(string instance, ItemOptions options = null) =>
            presses.StartItem(ItemMessage(instance, options ?? new ItemOptions()), (_, use) => use);

        /// <summary>Completes with the id of the object on the ground. Only a host may give a position.</summary>
        public Pending<string> Drop(string instance, int? count = null, Vec3? pos = null, string idempotencyKey = null)
        {
            var fields = new JsonValue { { "instance", instance }, { "count", count }, { "pos", pos } };
            return Request("drop", Keyed(fields, idempotencyKey), reply => reply.Object);
        }

        public Pending<ServerReply> Transfer(string instance, Destination to, int? count = null, string idempotencyKey = null)
        {
            var fields = new JsonValue { { "instance", instance }, { "to", to.Json }, { "count", count } };
            return Command("transfer", Keyed(fields, idempotencyKey));
        }

        /// <summary>Takes one of <see cref="Detections"/> or <see cref="Trackings"/>. It holds across reconnections.</summary>
        public Pending<ServerReply> Configure(string detection = null, string tracking = null) =>
            Command("configure", Choices(detection, tracking), () =>
            {
                surroundings.Detection = detection ?? surroundings.Detection;
                this.tracking = tracking ?? this.tracking;
            });

        /// <summary>Brings the handles up to date now, as <c>on_demand</c> tracking needs.</summary>
        public Pending<ServerReply> Refresh() => Refresh(null);

        Pending<ServerReply> Refresh(Action followUp) => Request("refresh", new JsonValue(), reply =>
        {
            if (reply.View != null) surroundings.See(reply.View.Focus, reply.View.Near);
            return reply;
        }, followUp);

        /// <summary>Hosts only: applies actions to this player, all or none.</summary>
        /// <remarks>The <c>reference</c>, such as an order's id, is the <c>ref</c> of the ledger entries that this makes.</remarks>
        public Pending<ServerReply> Act(
            IEnumerable<JsonValue> actions, string objectId = null, string targetPlayer = null, string idempotencyKey = null,
            string reference = null)
        {
            var fields = new JsonValue
            {
                { "actions", JsonValue.Array(actions) },
                { "object", objectId },
                { "target", Target(targetPlayer, null) },
                { "ref", reference },
            };
            return Command("act", Keyed(fields, idempotencyKey));
        }

        internal void Rejoin()
        {
            var room = travelling ? lastJoin?["room"].AsString() : Room?.Id;
            // A `leave` may have gone through unheard, and coming back would fire `join` wiring afresh.
            if (room == null || leavesPending > 0) return;
            var fields = lastJoin ?? new JsonValue { { "room", room } };
            // It finds the player wherever they have travelled, while their place is kept.
            fields.Add("resume", true);
            Session.Connection.Prepare(Message("join", fields), (reply, error) =>
            {
                if (error != null)
                {
                    // A traveller has no room to be told that they have left.
                    if (travelling) Post(() => OnRefused(error));
                    Depart(error.Reason);
                    return;
                }
                Arrive(reply);
                if (surroundings.Detection == null && tracking == null) return;
                Session.Connection.Prepare(Message("configure", Choices(surroundings.Detection, tracking)), (_, _) => { });
            });
        }

        void Arrive(ServerReply reply)
        {
            Enter(reply.Room);
            Place(reply.Pos ?? Pos, reply.Epoch);
        }

        JsonValue EncodeMove() =>
            Message("move", new JsonValue { { "pos", Pos }, { "look", lastLook }, { "camera", lastCamera }, { "epoch", epoch } });

        JsonValue ItemMessage(string instance, ItemOptions options)
        {
            var target = Target(options.TargetPlayer, options.TargetObject);
            var fields = new JsonValue { { "instance", instance }, { "target", target }, { "params", Copied(options.Params) } };
            return Message("use_item", Keyed(fields, options.IdempotencyKey));
        }

        /// <summary>A running use's request is repeated after a reconnection, whatever the game has done since.</summary>
        static JsonValue Copied(JsonValue value) => value == null ? null : JsonValue.Parse(value.ToString());

        static JsonValue Choices(string detection, string tracking) =>
            new JsonValue { { "detection", detection }, { "tracking", tracking } };

        static JsonValue Target(string player, string objectId) =>
            (player ?? objectId) == null ? null : new JsonValue { { "player", player }, { "object", objectId } };

        JsonValue Keyed(JsonValue fields, string key)
        {
            fields.Add("idempotency_key", key ?? Session.Connection.NewIdempotencyKey());
            return fields;
        }

        JsonValue Message(string type, JsonValue fields)
        {
            fields.Add("type", type);
            fields.Add("player", acting);
            return fields;
        }

        Pending<ServerReply> Command(string type, JsonValue fields, Action succeeded = null) => Request(type, fields, reply =>
        {
            succeeded?.Invoke();
            return reply;
        });

        Pending<T> Request<T>(string type, JsonValue fields, Func<ServerReply, T> read, Action followUp = null)
        {
            var pending = new Pending<T>(Session.Callbacks);
            Session.Connection.Send(Message(type, fields), (reply, error) =>
            {
                if (error != null) Post(() => OnRefused(error));
                pending.Settle(error == null ? read(reply) : default, error);
            }, followUp);
            return pending;
        }
    }
}
