/// <summary>The library's mirrors, in the shape that scenarios expect.</summary>
static class Mirrors
{
    public static JsonValue Of(ConnectionStatus status) => status.ToString().ToLowerInvariant();

    public static JsonValue Of(Use use) => use == null ? null : new JsonValue
    {
        { "object", use.Object ?? "" }, { "option", use.Option }, { "phase", use.Phase },
        { "outcome", use.Outcome }, { "cause", use.Cause }, { "predicted", use.Predicted },
    };

    public static JsonValue Of(LatchEndpoint endpoint)
    {
        var mirrors = endpoint is LatchHost host ? new JsonValue { { "rooms", Map(host.Rooms, Of) } } : Of((LatchPlayer)endpoint);
        mirrors.Add("status", Of(endpoint.Status));
        mirrors.Add("content", new JsonValue
        {
            { "items", Map(endpoint.Content.Items, item => item.Name) },
            { "interactables", Map(endpoint.Content.Interactables, kind => kind.Name) },
        });
        return mirrors;
    }

    static JsonValue Of(LatchPlayer player) => new()
    {
        { "guest_token", (player as LatchClient)?.GuestToken },
        { "id", player.Id },
        { "pos", player.Pos },
        { "inventory", player.Inventory.Json },
        { "character", player.Character.Json },
        { "container", player.Container?.Json },
        { "dialogue", player.Dialogue?.Json },
        { "menu", player.Menu?.Json },
        { "trade", player.Trade?.Json },
        { "rows", List(player.Rows) },
        { "use", Of(player.Use) },
        { "room", player.Room == null ? null : Of(player.Room) },
        { "focus", player.Focus?.Id },
        { "handles", Map(player.Handles.ToDictionary(handle => handle.Id), Of) },
        { "held", player.Held?.Json },
        { "balances", Map(player.Balances, amount => amount) },
    };

    static JsonValue Of(LatchRoom room) => new()
    {
        { "id", room.Id },
        { "layout", room.Layout },
        { "rules", room.Rules.Json },
        { "vars", Map(room.Vars, value => value) },
        { "solids", List(room.Solids) },
        { "objects", Map(room.Objects, thing => thing.Json.With("pos", thing.Pos).With("yaw_deg", thing.YawDeg)) },
        { "players", Map(room.Players, each => new JsonValue { { "player", each.Id }, { "name", each.Name }, { "pos", each.Pos }, { "look", each.Look } }) },
        { "uses", Map(room.Uses, use => use.Json) },
        { "appearances", Map(room.Appearances, appearance => appearance.Json) },
    };

    static JsonValue Of(ObjectHandle handle) => new()
    {
        { "state", handle.State }, { "visible", handle.Visible }, { "usable", handle.Usable }, { "reason", handle.Reason }, { "side", handle.Side },
        { "rows", List(handle.Rows) }, { "has_menu", handle.HasMenu }, { "focused", handle.Focused }, { "anchor", handle.Anchor },
    };

    static JsonValue List(IEnumerable<Record> records) => JsonValue.Array(records.Select(record => record.Json));

    static JsonValue Map<T>(IReadOnlyDictionary<string, T> values, Func<T, JsonValue> read)
    {
        var map = new JsonValue();
        foreach (var (key, value) in values) map.Add(key, read(value));
        return map;
    }
}
