namespace Latch.Protocol
{
    /// <summary>Something that the server sent. An optional field that it left out has its default, or else is null, false or empty.</summary>
    public abstract class Record
    {
        /// <summary>All of it, with any fields that are newer than this library.</summary>
        public readonly JsonValue Json;

        protected Record(JsonValue json) => Json = json;

        public override string ToString() => Json.ToString();
    }

    public partial class ServerMessage : Record
    {
        public ServerMessage(JsonValue json) : base(json) { }

        public string Type => Json["type"].AsString();
        public string Room => Json["room"].AsString();
        /// <summary>To hosts only: the one player that this is meant for.</summary>
        public string ForPlayer => Json["for_player"].AsString();
    }
}
