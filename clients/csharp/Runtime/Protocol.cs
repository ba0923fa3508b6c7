// Generated from schema/protocol.schema.json by `make client-types`. Do not edit.
using System.Collections.Generic;

namespace Latch.Protocol
{
    public partial class ServerMessage
    {
        internal static ServerMessage Read(JsonValue json) => json["type"].AsString() switch
        {
            "reply" => new ServerReply(json),
            "content" => new ServerContent(json),
            "room" => new ServerRoom(json),
            "rules" => new ServerRules(json),
            "solids" => new ServerSolids(json),
            "objects" => new ServerObjects(json),
            "players" => new ServerPlayers(json),
            "poses" => new ServerPoses(json),
            "left" => new ServerLeft(json),
            "inventory" => new ServerInventory(json),
            "container" => new ServerContainer(json),
            "character" => new ServerCharacter(json),
            "appearance" => new ServerAppearance(json),
            "vars" => new ServerVars(json),
            "view" => new ServerView(json),
            "use" => new ServerUse(json),
            "dialogue" => new ServerDialogue(json),
            "menu" => new ServerMenu(json),
            "menu_closed" => new ServerMenuClosed(json),
            "trade" => new ServerTrade(json),
            "cue" => new ServerCue(json),
            "correction" => new ServerCorrection(json),
            "closing" => new ServerClosing(json),
            _ => new ServerMessage(json),
        };
    }

    /// <summary>The one answer to a message with an `id`, or to a failed one without. It
    /// follows the events that the request caused.</summary>
    public sealed class ServerReply : ServerMessage
    {
        public readonly JsonValue Id;
        public readonly bool Ok;
        /// <summary>Refused: the type of the message, if it had a known one.</summary>
        public readonly string Request;
        public readonly string Reason;
        /// <summary>Refused: the authored tag of the condition that failed.</summary>
        public readonly string ReasonTag;
        /// <summary>Refused: a sentence for developers.</summary>
        public readonly string Message;
        public readonly IReadOnlyDictionary<string, JsonValue> Detail;
        /// <summary>A refused `act`: what is wrong in `actions`.</summary>
        public readonly IReadOnlyList<ServerReplyError> Errors;
        /// <summary>This is the first answer to the idempotency key, told again.</summary>
        public readonly bool Replayed;
        /// <summary>hello: who the connection is.</summary>
        public readonly string Player;
        /// <summary>hello.</summary>
        public readonly string Role;
        /// <summary>hello: the content's revision.</summary>
        public readonly long? Revision;
        /// <summary>hello: `compact`, if that was asked for.</summary>
        public readonly string Wire;
        /// <summary>hello, for a guest: what to come back with.</summary>
        public readonly string Token;
        /// <summary>hello and ping: the server's clock, in UTC.</summary>
        public readonly long? NowMs;
        /// <summary>join: where the player stands.</summary>
        public readonly Vec3? Pos;
        /// <summary>join: to send with moves.</summary>
        public readonly long? Epoch;
        /// <summary>interact: the use's id.</summary>
        public readonly string Use;
        public readonly string Phase;
        public readonly string Outcome;
        public readonly string Cause;
        /// <summary>drop: the object on the ground.</summary>
        public readonly string Object;
        /// <summary>refresh. One too large for a frame comes just before, as `view`
        /// pages.</summary>
        public readonly View View;

        public ServerReply(JsonValue json) : base(json)
        {
            Id = json["id"];
            Ok = json["ok"].AsBool();
            Request = json["request"].AsString();
            Reason = json["reason"].AsString();
            ReasonTag = json["reason_tag"].AsString();
            Message = json["message"].AsString();
            Detail = json["detail"].AsMap(each => each);
            Errors = json["errors"].AsList(each => new ServerReplyError(each));
            Replayed = json["replayed"].AsBool();
            Player = json["player"].AsString();
            Role = json["role"].AsString();
            Revision = json["revision"].OrNull?.AsLong();
            Wire = json["wire"].AsString();
            Token = json["token"].AsString();
            NowMs = json["now_ms"].OrNull?.AsLong();
            Pos = json["pos"].OrNull?.AsVec3();
            Epoch = json["epoch"].OrNull?.AsLong();
            Use = json["use"].AsString();
            Phase = json["phase"].AsString();
            Outcome = json["outcome"].AsString();
            Cause = json["cause"].AsString();
            Object = json["object"].AsString();
            View = json["view"].IsNull ? null : new View(json["view"]);
        }
    }

    public sealed class ServerReplyError : Record
    {
        public readonly string Path;
        public readonly string Message;

        public ServerReplyError(JsonValue json) : base(json)
        {
            Path = json["path"].AsString();
            Message = json["message"].AsString();
        }
    }

    /// <summary>Enough to draw icons and prompts.</summary>
    public sealed class View : Record
    {
        /// <summary>The object to show a prompt for.</summary>
        public readonly string Focus;
        /// <summary>In focus order.</summary>
        public readonly IReadOnlyList<NearObject> Near;

        public View(JsonValue json) : base(json)
        {
            Focus = json["focus"].AsString();
            Near = json["near"].AsList(each => new NearObject(each));
        }
    }

    /// <summary>An object near the player.</summary>
    public sealed class NearObject : Record
    {
        public readonly string Object;
        /// <summary>The side that the player is on; null between sides.</summary>
        public readonly string Side;
        /// <summary>Where a prompt pins.</summary>
        public readonly Vec3 Anchor;
        /// <summary>Show its icon.</summary>
        public readonly bool Visible;
        public readonly bool Usable;
        /// <summary>Why it is not usable.</summary>
        public readonly string Reason;
        /// <summary>One for each input, and then those of parts with `merge_rows`. They ignore
        /// reach, facing and sight.</summary>
        public readonly IReadOnlyList<Row> Rows;
        /// <summary>It has a menu.</summary>
        public readonly bool Menu;

        public NearObject(JsonValue json) : base(json)
        {
            Object = json["object"].AsString();
            Side = json["side"].AsString();
            Anchor = json["anchor"].AsVec3();
            Visible = json["visible"].AsBool();
            Usable = json["usable"].AsBool();
            Reason = json["reason"].AsString();
            Rows = json["rows"].AsList(each => new Row(each));
            Menu = json["menu"].AsBool();
        }
    }

    /// <summary>One line of a prompt.</summary>
    public sealed class Row : Record
    {
        public readonly string Option;
        /// <summary>What to press, if the row is that of an attached part.</summary>
        public readonly string Object;
        public readonly string Input;
        public readonly string Verb;
        public readonly string Name;
        public readonly string Icon;
        public readonly long DurationMs;
        /// <summary>Key-up cancels it.</summary>
        public readonly bool Hold;
        /// <summary>False when greyed.</summary>
        public readonly bool Usable;
        public readonly string Reason;
        public readonly string ReasonTag;
        /// <summary>Conditions for the game to answer; a leading `!` negates one.</summary>
        public readonly IReadOnlyList<string> Client;
        /// <summary>Those of `client` that are only `usable` conditions. The object stays visible
        /// when they fail.</summary>
        public readonly IReadOnlyList<string> ClientUsable;
        public readonly IReadOnlyDictionary<string, Question> Ask;

        public Row(JsonValue json) : base(json)
        {
            Option = json["option"].AsString();
            Object = json["object"].AsString();
            Input = json["input"].AsString();
            Verb = json["verb"].AsString();
            Name = json["name"].AsString();
            Icon = json["icon"].AsString();
            DurationMs = json["duration_ms"].AsLong();
            Hold = json["hold"].AsBool();
            Usable = json["usable"].AsBool();
            Reason = json["reason"].AsString();
            ReasonTag = json["reason_tag"].AsString();
            Client = json["client"].AsList(each => each.AsString());
            ClientUsable = json["client_usable"].AsList(each => each.AsString());
            Ask = json["ask"].AsMap(each => new Question(each));
        }
    }

    /// <summary>One param that a request must carry.</summary>
    public sealed class Question : Record
    {
        public readonly string Type;
        public readonly string Label;
        /// <summary>Of a count, or of the characters of a text.</summary>
        public readonly long? Min;
        public readonly long? Max;
        /// <summary>Of a `pos`.</summary>
        public readonly double? MaxM;

        public Question(JsonValue json) : base(json)
        {
            Type = json["type"].AsString();
            Label = json["label"].AsString();
            Min = json["min"].OrNull?.AsLong();
            Max = json["max"].OrNull?.AsLong();
            MaxM = json["max_m"].OrNull?.AsDouble();
        }
    }

    /// <summary>What clients draw from: all of it on `hello`, then the definitions that
    /// changed. None is ever removed; it is archived.</summary>
    public sealed class ServerContent : ServerMessage
    {
        public readonly long Revision;
        /// <summary>Names this revision's content on any server. A later `hello` can send it as
        /// `content_digest`.</summary>
        public readonly string Digest;
        /// <summary>This is everything, not a change.</summary>
        public readonly bool Full;
        public readonly IReadOnlyList<Item> Items;
        public readonly IReadOnlyList<Interactable> Interactables;

        public ServerContent(JsonValue json) : base(json)
        {
            Revision = json["revision"].AsLong();
            Digest = json["digest"].AsString();
            Full = json["full"].AsBool();
            Items = json["items"].AsList(each => new Item(each));
            Interactables = json["interactables"].AsList(each => new Interactable(each));
        }
    }

    /// <summary>An item's definition, less its rules.</summary>
    public sealed class Item : Record
    {
        public readonly string Id;
        public readonly string Name;
        public readonly string Type;
        public readonly double WeightKg;
        public readonly double Value;
        public readonly long Stack;
        /// <summary>-1 for unlimited.</summary>
        public readonly long Charges;
        public readonly IReadOnlyList<string> Tags;
        public readonly JsonValue Props;
        public readonly string Icon;
        public readonly string Description;
        /// <summary>If it holds items: of all its sections together.</summary>
        public readonly long? Slots;
        /// <summary>If they have names.</summary>
        public readonly IReadOnlyList<Section> Sections;
        /// <summary>Present if it spoils.</summary>
        public readonly ItemSpoil Spoil;
        /// <summary>Present if `use_item` does anything.</summary>
        public readonly ItemUse Use;
        public readonly bool Archived;

        public Item(JsonValue json) : base(json)
        {
            Id = json["id"].AsString();
            Name = json["name"].AsString();
            Type = json["type"].AsString();
            WeightKg = json["weight_kg"].AsDouble();
            Value = json["value"].AsDouble();
            Stack = json["stack"].AsLong();
            Charges = json["charges"].AsLong();
            Tags = json["tags"].AsList(each => each.AsString());
            Props = json["props"];
            Icon = json["icon"].AsString();
            Description = json["description"].AsString();
            Slots = json["slots"].OrNull?.AsLong();
            Sections = json["sections"].AsList(each => new Section(each));
            Spoil = json["spoil"].IsNull ? null : new ItemSpoil(json["spoil"]);
            Use = json["use"].IsNull ? null : new ItemUse(json["use"]);
            Archived = json["archived"].AsBool();
        }
    }

    /// <summary>Slots that hold items.</summary>
    public sealed class Section : Record
    {
        public readonly string Id;
        public readonly long Slots;
        /// <summary>Item types; none for all.</summary>
        public readonly IReadOnlyList<string> Accepts;
        public readonly double? MaxWeightKg;
        /// <summary>False if items land here only when sent here by name.</summary>
        public readonly bool Fill;
        /// <summary>The room is told what is in it.</summary>
        public readonly bool Show;

        public Section(JsonValue json) : base(json)
        {
            Id = json["id"].AsString();
            Slots = json["slots"].AsLong();
            Accepts = json["accepts"].AsList(each => each.AsString());
            MaxWeightKg = json["max_weight_kg"].OrNull?.AsDouble();
            Fill = json["fill"].OrNull?.AsBool() ?? true;
            Show = json["show"].AsBool();
        }
    }

    /// <summary>Present if it spoils.</summary>
    public sealed class ItemSpoil : Record
    {
        public readonly long AfterMs;
        public readonly string Into;

        public ItemSpoil(JsonValue json) : base(json)
        {
            AfterMs = json["after_ms"].AsLong();
            Into = json["into"].AsString();
        }
    }

    /// <summary>Present if `use_item` does anything.</summary>
    public sealed class ItemUse : Record
    {
        public readonly long CooldownMs;
        public readonly bool Toggle;
        public readonly bool Consumed;
        /// <summary>Of the hold, if it is one.</summary>
        public readonly long? DurationMs;
        public readonly IReadOnlyDictionary<string, Question> Ask;
        public readonly ItemUseTarget Target;

        public ItemUse(JsonValue json) : base(json)
        {
            CooldownMs = json["cooldown_ms"].AsLong();
            Toggle = json["toggle"].AsBool();
            Consumed = json["consumed"].AsBool();
            DurationMs = json["duration_ms"].OrNull?.AsLong();
            Ask = json["ask"].AsMap(each => new Question(each));
            Target = json["target"].IsNull ? null : new ItemUseTarget(json["target"]);
        }
    }

    public sealed class ItemUseTarget : Record
    {
        public readonly string Kind;
        public readonly bool Required;
        public readonly double? ReachM;

        public ItemUseTarget(JsonValue json) : base(json)
        {
            Kind = json["kind"].AsString();
            Required = json["required"].AsBool();
            ReachM = json["reach_m"].OrNull?.AsDouble();
        }
    }

    /// <summary>An interactable's definition, less its rules, with its params at their
    /// defaults.</summary>
    public sealed class Interactable : Record
    {
        public readonly string Id;
        public readonly string Name;
        public readonly Shape Shape;
        public readonly IReadOnlyList<string> States;
        /// <summary>The states in which it blocks movement and sight; `default` if it has no
        /// states.</summary>
        public readonly IReadOnlyList<string> Blocks;
        public readonly JsonValue Props;
        public readonly string Icon;
        public readonly bool Archived;

        public Interactable(JsonValue json) : base(json)
        {
            Id = json["id"].AsString();
            Name = json["name"].AsString();
            Shape = json["shape"].IsNull ? null : new Shape(json["shape"]);
            States = json["states"].AsList(each => each.AsString());
            Blocks = json["blocks"].AsList(each => each.AsString());
            Props = json["props"];
            Icon = json["icon"].AsString();
            Archived = json["archived"].AsBool();
        }
    }

    /// <summary>A box or a sphere, standing on its `pos`.</summary>
    public sealed class Shape : Record
    {
        /// <summary>Width, height and depth.</summary>
        public readonly Vec3? Box;
        /// <summary>The radius.</summary>
        public readonly double? Sphere;

        public Shape(JsonValue json) : base(json)
        {
            Box = json["box"].OrNull?.AsVec3();
            Sphere = json["sphere"].OrNull?.AsDouble();
        }
    }

    /// <summary>Starts a snapshot: forget what was known of this room. Solids, objects and
    /// players follow. It also comes unasked, after a teleport to another level.</summary>
    public sealed class ServerRoom : ServerMessage
    {
        public readonly string Layout;
        public readonly Rules Rules;

        public ServerRoom(JsonValue json) : base(json)
        {
            Layout = json["layout"].AsString();
            Rules = new Rules(json["rules"]);
        }
    }

    /// <summary>The room's rules, with every default filled in.</summary>
    public sealed class Rules : Record
    {
        public readonly string Validation;
        public readonly string Movement;
        public readonly long MoveBurstMs;
        public readonly double HoldDriftM;
        public readonly long DropFlightMs;
        public readonly long OpenIdleMs;
        public readonly long RejoinMs;
        public readonly double? ObjectRangeM;
        public readonly RulesInteractor Interactor;
        public readonly IReadOnlyDictionary<string, RulesAttribute> Attributes;
        public readonly IReadOnlyList<RulesSection> Sections;
        public readonly long StashSlots;
        /// <summary>Players have options of their own, and so a menu.</summary>
        public readonly bool HasOptions;

        public Rules(JsonValue json) : base(json)
        {
            Validation = json["validation"].AsString();
            Movement = json["movement"].AsString();
            MoveBurstMs = json["move_burst_ms"].AsLong();
            HoldDriftM = json["hold_drift_m"].AsDouble();
            DropFlightMs = json["drop_flight_ms"].AsLong();
            OpenIdleMs = json["open_idle_ms"].AsLong();
            RejoinMs = json["rejoin_ms"].AsLong();
            ObjectRangeM = json["object_range_m"].OrNull?.AsDouble();
            Interactor = new RulesInteractor(json["interactor"]);
            Attributes = json["attributes"].AsMap(each => new RulesAttribute(each));
            Sections = json["sections"].AsList(each => new RulesSection(each));
            StashSlots = json["stash_slots"].AsLong();
            HasOptions = json["has_options"].AsBool();
        }
    }

    public sealed class RulesInteractor : Record
    {
        public readonly string Detection;
        public readonly string Tracking;
        public readonly double NearM;
        public readonly double EyeHeightM;
        public readonly double ReachM;
        public readonly double ReachToleranceM;
        public readonly double FacingDeg;
        public readonly double ApproachRadiusM;
        public readonly double ApproachAngleDeg;

        public RulesInteractor(JsonValue json) : base(json)
        {
            Detection = json["detection"].AsString();
            Tracking = json["tracking"].AsString();
            NearM = json["near_m"].AsDouble();
            EyeHeightM = json["eye_height_m"].AsDouble();
            ReachM = json["reach_m"].AsDouble();
            ReachToleranceM = json["reach_tolerance_m"].AsDouble();
            FacingDeg = json["facing_deg"].AsDouble();
            ApproachRadiusM = json["approach_radius_m"].AsDouble();
            ApproachAngleDeg = json["approach_angle_deg"].AsDouble();
        }
    }

    public sealed class RulesAttribute : Record
    {
        public readonly double? Start;
        public readonly double? Min;
        public readonly double? Max;
        /// <summary>It is a currency.</summary>
        public readonly bool Ledger;

        public RulesAttribute(JsonValue json) : base(json)
        {
            Start = json["start"].OrNull?.AsDouble();
            Min = json["min"].OrNull?.AsDouble();
            Max = json["max"].OrNull?.AsDouble();
            Ledger = json["ledger"].AsBool();
        }
    }

    public sealed class RulesSection : Record
    {
        public readonly string Id;
        public readonly long Slots;
        /// <summary>Item types; none for all.</summary>
        public readonly IReadOnlyList<string> Accepts;
        public readonly double? MaxWeightKg;
        /// <summary>False if items land here only when sent here by name.</summary>
        public readonly bool Fill;
        /// <summary>The room is told what is in it.</summary>
        public readonly bool Show;

        public RulesSection(JsonValue json) : base(json)
        {
            Id = json["id"].AsString();
            Slots = json["slots"].AsLong();
            Accepts = json["accepts"].AsList(each => each.AsString());
            MaxWeightKg = json["max_weight_kg"].OrNull?.AsDouble();
            Fill = json["fill"].OrNull?.AsBool() ?? true;
            Show = json["show"].AsBool();
        }
    }

    /// <summary>An edit changed the room's rules.</summary>
    public sealed class ServerRules : ServerMessage
    {
        public readonly string Layout;
        public readonly Rules Rules;

        public ServerRules(JsonValue json) : base(json)
        {
            Layout = json["layout"].AsString();
            Rules = new Rules(json["rules"]);
        }
    }

    /// <summary>All of the room's walls and floors: in a snapshot, and after an edit.</summary>
    public sealed class ServerSolids : ServerMessage
    {
        public readonly IReadOnlyList<Solid> Solids;

        public ServerSolids(JsonValue json) : base(json)
        {
            Solids = json["solids"].AsList(each => new Solid(each));
        }
    }

    /// <summary>Something that blocks movement, sight or both.</summary>
    public sealed class Solid : Record
    {
        public readonly Vec3 Pos;
        public readonly double YawDeg;
        public readonly Shape Shape;
        /// <summary>`movement` or `sight`, if it blocks only one.</summary>
        public readonly IReadOnlyList<string> Blocks;

        public Solid(JsonValue json) : base(json)
        {
            Pos = json["pos"].AsVec3();
            YawDeg = json["yaw_deg"].AsDouble();
            Shape = new Shape(json["shape"]);
            Blocks = json["blocks"].AsList(each => each.AsString());
        }
    }

    /// <summary>Objects that appeared or changed, each whole, and those that went.</summary>
    public sealed class ServerObjects : ServerMessage
    {
        public readonly IReadOnlyList<RoomObject> Set;
        public readonly IReadOnlyList<string> Removed;
        /// <summary>Why each removed one went: `taken`, `destroyed`, `edited`, or the action's own
        /// `cause`. With `by_range` it is `out_of_range`.</summary>
        public readonly IReadOnlyDictionary<string, string> Causes;
        public readonly bool ByRange;

        public ServerObjects(JsonValue json) : base(json)
        {
            Set = json["set"].AsList(each => new RoomObject(each));
            Removed = json["removed"].AsList(each => each.AsString());
            Causes = json["causes"].AsMap(each => each.AsString());
            ByRange = json["by_range"].AsBool();
        }
    }

    /// <summary>One thing standing in a room.</summary>
    public sealed class RoomObject : Record
    {
        public readonly string Id;
        public readonly string Interactable;
        public readonly string Name;
        /// <summary>The player that it is. It then stands where their pose says.</summary>
        public readonly string Player;
        public Vec3 Pos { get; internal set; }
        /// <summary>Turns +Z, its front, toward +X.</summary>
        public double YawDeg { get; internal set; }
        public readonly Shape Shape;
        /// <summary>Null if it has no states.</summary>
        public readonly string State;
        public readonly bool Enabled;
        /// <summary>The players using it: at most 16.</summary>
        public readonly IReadOnlyList<string> Users;
        /// <summary>How many are using it, if that is more than are listed.</summary>
        public readonly long? UserCount;
        public readonly JsonValue Props;
        /// <summary>If it is an item on the ground.</summary>
        public readonly Instance Instance;
        public readonly IReadOnlyDictionary<string, JsonValue> Vars;
        /// <summary>What is in its shown sections, or in those of the item that it is.</summary>
        public readonly IReadOnlyList<Instance> Contents;

        public RoomObject(JsonValue json) : base(json)
        {
            Id = json["id"].AsString();
            Interactable = json["interactable"].AsString();
            Name = json["name"].AsString();
            Player = json["player"].AsString();
            Pos = json["pos"].AsVec3();
            YawDeg = json["yaw_deg"].AsDouble();
            Shape = json["shape"].IsNull ? null : new Shape(json["shape"]);
            State = json["state"].AsString();
            Enabled = json["enabled"].AsBool();
            Users = json["users"].AsList(each => each.AsString());
            UserCount = json["user_count"].OrNull?.AsLong();
            Props = json["props"];
            Instance = json["instance"].IsNull ? null : new Instance(json["instance"]);
            Vars = json["vars"].AsMap(each => each);
            Contents = json["contents"].AsList(each => new Instance(each));
        }
    }

    /// <summary>One stack of an item.</summary>
    public sealed class Instance : Record
    {
        public readonly string Id;
        public readonly string Item;
        public readonly long Count;
        /// <summary>-1 for unlimited.</summary>
        public readonly long Charges;
        public readonly bool Activated;
        public readonly IReadOnlyDictionary<string, JsonValue> Vars;
        /// <summary>When it spoils, on the clock of `now_ms`.</summary>
        public readonly long? SpoilsMs;
        public readonly Place Place;

        public Instance(JsonValue json) : base(json)
        {
            Id = json["id"].AsString();
            Item = json["item"].AsString();
            Count = json["count"].AsLong();
            Charges = json["charges"].AsLong();
            Activated = json["activated"].AsBool();
            Vars = json["vars"].AsMap(each => each);
            SpoilsMs = json["spoils_ms"].OrNull?.AsLong();
            Place = new Place(json["place"]);
        }
    }

    /// <summary>Where an instance is.</summary>
    public sealed class Place : Record
    {
        public readonly string Type;
        public readonly string Section;
        public readonly string Object;
        /// <summary>With `item`: the instance that it is inside.</summary>
        public readonly string Instance;
        public readonly long? Slot;

        public Place(JsonValue json) : base(json)
        {
            Type = json["type"].AsString();
            Section = json["section"].AsString();
            Object = json["object"].AsString();
            Instance = json["instance"].AsString();
            Slot = json["slot"].OrNull?.AsLong();
        }
    }

    /// <summary>Who came and went.</summary>
    public sealed class ServerPlayers : ServerMessage
    {
        public readonly IReadOnlyList<ServerPlayersJoined> Joined;
        public readonly IReadOnlyList<string> Left;
        public readonly bool ByRange;

        public ServerPlayers(JsonValue json) : base(json)
        {
            Joined = json["joined"].AsList(each => new ServerPlayersJoined(each));
            Left = json["left"].AsList(each => each.AsString());
            ByRange = json["by_range"].AsBool();
        }
    }

    public sealed class ServerPlayersJoined : Record
    {
        public readonly string Player;
        public readonly string Name;
        public readonly Vec3 Pos;
        public readonly Vec3 Look;

        public ServerPlayersJoined(JsonValue json) : base(json)
        {
            Player = json["player"].AsString();
            Name = json["name"].AsString();
            Pos = json["pos"].AsVec3();
            Look = json["look"].AsVec3();
        }
    }

    /// <summary>Where nearby players stand, perhaps the hearer among them. It does not wait for
    /// the disk, so it may overtake other events.</summary>
    public sealed class ServerPoses : ServerMessage
    {
        public readonly IReadOnlyList<PlayerPose> Poses;

        public ServerPoses(JsonValue json) : base(json)
        {
            Poses = json["poses"].AsList(each => new PlayerPose(each));
        }
    }

    /// <summary>Where a player stands and looks.</summary>
    public sealed class PlayerPose : Record
    {
        public readonly string Player;
        public readonly Vec3 Pos;
        public readonly Vec3 Look;

        public PlayerPose(JsonValue json) : base(json)
        {
            Player = json["player"].AsString();
            Pos = json["pos"].AsVec3();
            Look = json["look"].AsVec3();
        }
    }

    /// <summary>The player is no longer in the room.</summary>
    public sealed class ServerLeft : ServerMessage
    {
        public readonly string Cause;

        public ServerLeft(JsonValue json) : base(json)
        {
            Cause = json["cause"].AsString();
        }
    }

    /// <summary>All that the player carries. What is inside an item follows that
    /// item.</summary>
    public sealed class ServerInventory : ServerMessage
    {
        /// <summary>The slot in hand.</summary>
        public readonly long? Selected;
        public readonly double WeightKg;
        public readonly IReadOnlyList<Instance> Instances;

        public ServerInventory(JsonValue json) : base(json)
        {
            Selected = json["selected"].OrNull?.AsLong();
            WeightKg = json["weight_kg"].AsDouble();
            Instances = json["instances"].AsList(each => new Instance(each));
        }
    }

    /// <summary>All that is in the container, stash, store or mailbox that the player has
    /// open.</summary>
    public sealed class ServerContainer : ServerMessage
    {
        /// <summary>Left out if one of the player's own options opened it.</summary>
        public readonly string Object;
        /// <summary>The `type` to transfer to.</summary>
        public readonly string Place;
        /// <summary>The other player, if it is what they carry.</summary>
        public readonly string Player;
        /// <summary>The kind of store.</summary>
        public readonly string Store;
        public readonly string Key;
        /// <summary>A store's shown variables.</summary>
        public readonly IReadOnlyDictionary<string, JsonValue> Vars;
        /// <summary>Of mail from other players: the sender of each instance, by its id.</summary>
        public readonly IReadOnlyDictionary<string, string> Senders;
        /// <summary>Of all its sections together.</summary>
        public readonly long Slots;
        /// <summary>If they have names.</summary>
        public readonly IReadOnlyList<Section> Sections;
        public readonly IReadOnlyList<Instance> Instances;

        public ServerContainer(JsonValue json) : base(json)
        {
            Object = json["object"].AsString();
            Place = json["place"].AsString();
            Player = json["player"].AsString();
            Store = json["store"].AsString();
            Key = json["key"].AsString();
            Vars = json["vars"].AsMap(each => each);
            Senders = json["senders"].AsMap(each => each.AsString());
            Slots = json["slots"].AsLong();
            Sections = json["sections"].AsList(each => new Section(each));
            Instances = json["instances"].AsList(each => new Instance(each));
        }
    }

    /// <summary>The player's tags, attributes, effects and variables, whole.</summary>
    public sealed class ServerCharacter : ServerMessage
    {
        public readonly IReadOnlyList<string> Tags;
        /// <summary>Name to value, after modifiers.</summary>
        public readonly IReadOnlyDictionary<string, double> Attributes;
        /// <summary>The maximum of each attribute whose limit an effect has moved.</summary>
        public readonly IReadOnlyDictionary<string, double> Max;
        /// <summary>Id to stacks.</summary>
        public readonly IReadOnlyDictionary<string, double> Effects;
        public readonly IReadOnlyDictionary<string, JsonValue> Vars;

        public ServerCharacter(JsonValue json) : base(json)
        {
            Tags = json["tags"].AsList(each => each.AsString());
            Attributes = json["attributes"].AsMap(each => each.AsDouble());
            Max = json["max"].AsMap(each => each.AsDouble());
            Effects = json["effects"].AsMap(each => each.AsDouble());
            Vars = json["vars"].AsMap(each => each);
        }
    }

    /// <summary>What the room sees of one player, whole. It is in the snapshot, unless there is
    /// nothing to see.</summary>
    public sealed class ServerAppearance : ServerMessage
    {
        public readonly string Player;
        /// <summary>The slot of the first section that is in hand.</summary>
        public readonly long? Selected;
        /// <summary>What is in hand, what is in their shown sections, and what is in the shown
        /// sections of those.</summary>
        public readonly IReadOnlyList<Instance> Instances;
        /// <summary>Id to stacks, of those with `show`.</summary>
        public readonly IReadOnlyDictionary<string, double> Effects;

        public ServerAppearance(JsonValue json) : base(json)
        {
            Player = json["player"].AsString();
            Selected = json["selected"].OrNull?.AsLong();
            Instances = json["instances"].AsList(each => new Instance(each));
            Effects = json["effects"].AsMap(each => each.AsDouble());
        }
    }

    /// <summary>The room's variables, whole. It is in the snapshot, unless there are
    /// none.</summary>
    public sealed class ServerVars : ServerMessage
    {
        public readonly IReadOnlyDictionary<string, JsonValue> Vars;

        public ServerVars(JsonValue json) : base(json)
        {
            Vars = json["vars"].AsMap(each => each);
        }
    }

    /// <summary>What the player can see and use. Sent when it changes.</summary>
    public sealed class ServerView : ServerMessage
    {
        /// <summary>The object to show a prompt for.</summary>
        public readonly string Focus;
        /// <summary>In focus order.</summary>
        public readonly IReadOnlyList<NearObject> Near;

        public ServerView(JsonValue json) : base(json)
        {
            Focus = json["focus"].AsString();
            Near = json["near"].AsList(each => new NearObject(each));
        }
    }

    /// <summary>A use entered a phase.</summary>
    public sealed class ServerUse : ServerMessage
    {
        public readonly string Use;
        public readonly string Player;
        /// <summary>Left out for a player's own option, and for the use of an item.</summary>
        public readonly string Object;
        public readonly string Option;
        /// <summary>The item that is being used. `option` is then `use`.</summary>
        public readonly string Item;
        public readonly string Phase;
        public readonly string Side;
        /// <summary>Where the game should walk the player.</summary>
        public readonly Vec3? Spot;
        /// <summary>Which way to face there.</summary>
        public readonly Vec3? SpotLook;
        /// <summary>How long it acts. Left out when instant or a channel.</summary>
        public readonly long? DurationMs;
        /// <summary>How far into acting it takes effect.</summary>
        public readonly long? CommitMs;
        /// <summary>It acts for as long as it takes.</summary>
        public readonly bool Channel;
        /// <summary>When acting began, on the clock of `now_ms`. A use with no duration leaves it
        /// out from its commit on.</summary>
        public readonly long? ActingSinceMs;
        /// <summary>As authored: an animation's name, say.</summary>
        public readonly JsonValue Payload;
        public readonly string Outcome;
        public readonly string Cause;

        public ServerUse(JsonValue json) : base(json)
        {
            Use = json["use"].AsString();
            Player = json["player"].AsString();
            Object = json["object"].AsString();
            Option = json["option"].AsString();
            Item = json["item"].AsString();
            Phase = json["phase"].AsString();
            Side = json["side"].AsString();
            Spot = json["spot"].OrNull?.AsVec3();
            SpotLook = json["spot_look"].OrNull?.AsVec3();
            DurationMs = json["duration_ms"].OrNull?.AsLong();
            CommitMs = json["commit_ms"].OrNull?.AsLong();
            Channel = json["channel"].AsBool();
            ActingSinceMs = json["acting_since_ms"].OrNull?.AsLong();
            Payload = json["payload"];
            Outcome = json["outcome"].AsString();
            Cause = json["cause"].AsString();
        }
    }

    /// <summary>The node that the player's open dialogue is at. It closes when the use
    /// finishes.</summary>
    public sealed class ServerDialogue : ServerMessage
    {
        public readonly string Object;
        public readonly string Node;
        public readonly string Text;
        public readonly IReadOnlyList<ServerDialogueChoice> Choices;

        public ServerDialogue(JsonValue json) : base(json)
        {
            Object = json["object"].AsString();
            Node = json["node"].AsString();
            Text = json["text"].AsString();
            Choices = json["choices"].AsList(each => new ServerDialogueChoice(each));
        }
    }

    public sealed class ServerDialogueChoice : Record
    {
        public readonly string Id;
        public readonly string Text;
        public readonly IReadOnlyDictionary<string, Question> Ask;

        public ServerDialogueChoice(JsonValue json) : base(json)
        {
            Id = json["id"].AsString();
            Text = json["text"].AsString();
            Ask = json["ask"].AsMap(each => new Question(each));
        }
    }

    /// <summary>The whole of the menu that the player has open.</summary>
    public sealed class ServerMenu : ServerMessage
    {
        /// <summary>Left out for the player's own options.</summary>
        public readonly string Object;
        public readonly IReadOnlyList<MenuRow> Rows;

        public ServerMenu(JsonValue json) : base(json)
        {
            Object = json["object"].AsString();
            Rows = json["rows"].AsList(each => new MenuRow(each));
        }
    }

    /// <summary>A row of a menu. One that asks for a count is worked out for its
    /// `min`.</summary>
    public sealed class MenuRow : Record
    {
        public readonly string Option;
        public readonly string Input;
        public readonly string Verb;
        public readonly string Name;
        public readonly string Icon;
        public readonly long DurationMs;
        /// <summary>Key-up cancels it.</summary>
        public readonly bool Hold;
        /// <summary>False when greyed.</summary>
        public readonly bool Usable;
        public readonly string Reason;
        public readonly string ReasonTag;
        /// <summary>Conditions for the game to answer; a leading `!` negates one.</summary>
        public readonly IReadOnlyList<string> Client;
        /// <summary>Those of `client` that are only `usable` conditions. The object stays visible
        /// when they fail.</summary>
        public readonly IReadOnlyList<string> ClientUsable;
        public readonly IReadOnlyDictionary<string, Question> Ask;
        /// <summary>Why it is greyed, as a sentence.</summary>
        public readonly string Message;
        public readonly IReadOnlyDictionary<string, JsonValue> Detail;
        public readonly IReadOnlyList<Portion> Takes;
        public readonly IReadOnlyList<Portion> Gives;

        public MenuRow(JsonValue json) : base(json)
        {
            Option = json["option"].AsString();
            Input = json["input"].AsString();
            Verb = json["verb"].AsString();
            Name = json["name"].AsString();
            Icon = json["icon"].AsString();
            DurationMs = json["duration_ms"].AsLong();
            Hold = json["hold"].AsBool();
            Usable = json["usable"].AsBool();
            Reason = json["reason"].AsString();
            ReasonTag = json["reason_tag"].AsString();
            Client = json["client"].AsList(each => each.AsString());
            ClientUsable = json["client_usable"].AsList(each => each.AsString());
            Ask = json["ask"].AsMap(each => new Question(each));
            Message = json["message"].AsString();
            Detail = json["detail"].AsMap(each => each);
            Takes = json["takes"].AsList(each => new Portion(each));
            Gives = json["gives"].AsList(each => new Portion(each));
        }
    }

    /// <summary>Something that a row plainly takes or gives: an `item`, any item with a `tag`,
    /// or an `attribute`.</summary>
    public sealed class Portion : Record
    {
        public readonly string Item;
        public readonly string Tag;
        public readonly string Attribute;
        public readonly double Count;

        public Portion(JsonValue json) : base(json)
        {
            Item = json["item"].AsString();
            Tag = json["tag"].AsString();
            Attribute = json["attribute"].AsString();
            Count = json["count"].AsDouble();
        }
    }

    /// <summary>The menu is no longer open. This is not sent when another takes its
    /// place.</summary>
    public sealed class ServerMenuClosed : ServerMessage
    {
        public readonly string Object;
        /// <summary>`close`, `left`, or the press reason that now fails.</summary>
        public readonly string Cause;

        public ServerMenuClosed(JsonValue json) : base(json)
        {
            Object = json["object"].AsString();
            Cause = json["cause"].AsString();
        }
    }

    /// <summary>The whole of the player's trade. Pages repeat it, and their `items` are
    /// joined.</summary>
    public sealed class ServerTrade : ServerMessage
    {
        /// <summary>The other player's id.</summary>
        public readonly string With;
        public readonly long Version;
        public readonly TradeSide Mine;
        public readonly TradeSide Theirs;
        /// <summary>Only the last has this.</summary>
        public readonly string Outcome;
        /// <summary>Why it was cancelled: `close`, or as for a use.</summary>
        public readonly string Cause;

        public ServerTrade(JsonValue json) : base(json)
        {
            With = json["with"].AsString();
            Version = json["version"].AsLong();
            Mine = new TradeSide(json["mine"]);
            Theirs = new TradeSide(json["theirs"]);
            Outcome = json["outcome"].AsString();
            Cause = json["cause"].AsString();
        }
    }

    /// <summary>What one player offers.</summary>
    public sealed class TradeSide : Record
    {
        /// <summary>Each has the `count` that is offered and the place `carried`. What is inside it
        /// follows it.</summary>
        public readonly IReadOnlyList<Instance> Items;
        public readonly IReadOnlyDictionary<string, long> Amounts;
        public readonly bool Accepted;

        public TradeSide(JsonValue json) : base(json)
        {
            Items = json["items"].AsList(each => new Instance(each));
            Amounts = json["amounts"].AsMap(each => each.AsLong());
            Accepted = json["accepted"].AsBool();
        }
    }

    /// <summary>Something for the game to play or show.</summary>
    public sealed class ServerCue : ServerMessage
    {
        public readonly string Name;
        public readonly string Object;
        /// <summary>As authored.</summary>
        public readonly JsonValue Data;

        public ServerCue(JsonValue json) : base(json)
        {
            Name = json["name"].AsString();
            Object = json["object"].AsString();
            Data = json["data"];
        }
    }

    /// <summary>After a refused move or a teleport: put the player here, and send this epoch
    /// from now on.</summary>
    public sealed class ServerCorrection : ServerMessage
    {
        public readonly Vec3 Pos;
        public readonly long Epoch;

        public ServerCorrection(JsonValue json) : base(json)
        {
            Pos = json["pos"].AsVec3();
            Epoch = json["epoch"].AsLong();
        }
    }

    /// <summary>The last message, shortly before the socket closes.</summary>
    public sealed class ServerClosing : ServerMessage
    {
        public readonly string Reason;
        /// <summary>A sentence for developers.</summary>
        public readonly string Message;
        /// <summary>With `moved`: where to connect instead.</summary>
        public readonly string Url;

        public ServerClosing(JsonValue json) : base(json)
        {
            Reason = json["reason"].AsString();
            Message = json["message"].AsString();
            Url = json["url"].AsString();
        }
    }

    public static class Inputs
    {
        public const string Interact = "interact";
        public const string Secondary = "secondary";
        public const string Tertiary = "tertiary";
        public const string Quaternary = "quaternary";
        public const string Menu = "menu";
    }

    public static class Validations
    {
        public const string Full = "full";
        public const string NoGeometry = "no_geometry";
        public const string Off = "off";
    }

    public static class Detections
    {
        public const string Nearest = "nearest";
        public const string Focused = "focused";
        public const string Aim = "aim";
        public const string Overlap = "overlap";
    }

    public static class Trackings
    {
        public const string Continuous = "continuous";
        public const string OnDemand = "on_demand";
    }

    public static class Phases
    {
        public const string Started = "started";
        public const string Moving = "moving";
        public const string Arrived = "arrived";
        public const string Acting = "acting";
        public const string Committed = "committed";
        public const string Open = "open";
        public const string Finished = "finished";
    }

    /// <summary>Once a use has finished.</summary>
    public static class Outcomes
    {
        public const string Completed = "completed";
        public const string Cancelled = "cancelled";
    }

    /// <summary>Why something was refused. The first sixteen are the checks on a press, in
    /// order.</summary>
    public static class Reasons
    {
        public const string NoObject = "no_object";
        public const string Busy = "busy";
        public const string Disabled = "disabled";
        public const string Occupied = "occupied";
        public const string NoOption = "no_option";
        public const string WrongSide = "wrong_side";
        public const string OutOfReach = "out_of_reach";
        public const string NotFacing = "not_facing";
        public const string MissingTag = "missing_tag";
        public const string BlockedTag = "blocked_tag";
        public const string NoSight = "no_sight";
        public const string ConditionFailed = "condition_failed";
        public const string WrongInput = "wrong_input";
        public const string Cooldown = "cooldown";
        public const string NoRoom = "no_room";
        public const string NotEnough = "not_enough";
        public const string BadRequest = "bad_request";
        public const string Unauthorized = "unauthorized";
        public const string Forbidden = "forbidden";
        public const string RateLimited = "rate_limited";
        public const string Overloaded = "overloaded";
        public const string KeyReused = "key_reused";
        public const string UnknownRoom = "unknown_room";
        public const string UnknownPlayer = "unknown_player";
        public const string RoomFull = "room_full";
        public const string RoomExists = "room_exists";
        public const string NotJoined = "not_joined";
        public const string NoInstance = "no_instance";
        public const string WrongSection = "wrong_section";
        public const string Depleted = "depleted";
        public const string TooFast = "too_fast";
        public const string Blocked = "blocked";
        public const string LimitReached = "limit_reached";
        public const string TooDeep = "too_deep";
        public const string BadValue = "bad_value";
        public const string NoStore = "no_store";
        public const string Stale = "stale";
        public const string LoginInUse = "login_in_use";
        public const string Banned = "banned";
        public const string ContentError = "content_error";
        public const string Internal = "internal";
    }
}
