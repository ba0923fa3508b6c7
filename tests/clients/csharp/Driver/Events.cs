/// <summary>The library's events, as the lists that scenarios expect.</summary>
static class Events
{
    public delegate void Report(params JsonValue[] parts);

    public static void Listen(LatchEndpoint endpoint, Report report)
    {
        endpoint.StatusChanged += (status, error) => report("status", Mirrors.Of(status), error?.Reason);
        endpoint.ContentChanged += _ => report("content");
        endpoint.RoomEntered += room => report("room", room.Id);
        endpoint.VarsChanged += _ => report("vars");
        endpoint.ObjectChangedWithRange += (thing, _, byRange) => report("object", thing.Id, byRange);
        endpoint.ObjectRemovedWithRange += (thing, _, cause, byRange) => report("object_removed", thing.Id, cause, byRange);
        endpoint.PlayerJoinedWithRange += (other, _, byRange) => report("player_joined", other.Id, byRange);
        endpoint.PlayerLeftWithRange += (other, _, byRange) => report("player_left", other.Id, byRange);
        endpoint.AppearanceChanged += (appearance, _) => report("appearance", appearance.Player);
        endpoint.UseSeen += (use, _) => report("use", use.Player, use.Phase);
        endpoint.Cue += cue => report("cue", cue.Name);
        if (endpoint is not LatchPlayer player) return;

        player.Left += (cause, _) => report("left", cause);
        player.Corrected += pos => report("correction", pos);
        player.InventoryChanged += _ => report("inventory");
        player.CharacterChanged += _ => report("character");
        player.ContainerChanged += container => report("container", container != null);
        player.DialogueChanged += dialogue => report("dialogue", dialogue != null);
        player.TradeChanged += trade => report("trade", trade != null);
        player.MenuChanged += (menu, cause) => report("menu", menu != null, cause);
        player.TradeEnded += trade => report("trade_ended", trade.Outcome, trade.Cause);
        player.FocusChanged += (focus, _) => report("focus", focus?.Id);
        player.RowsChanged += rows => report("rows", JsonValue.Array(rows.Select(row => (JsonValue)row.Option)));
        player.InteractingChanged += interacting => report("interacting", interacting);
        player.PhaseChanged += (use, phase) => report("phase", use.Object ?? "", phase, use.Outcome, use.Cause);
        player.Refused += error => report("refused", error.Reason);
        player.HandleEntered += handle => Listen(handle, report);
    }

    static void Listen(ObjectHandle handle, Report report)
    {
        handle.Entered += () => report("handle.enter", handle.Id);
        handle.Exited += () => report("handle.exit", handle.Id);
        handle.VisibleChanged += visible => report("handle.visible", handle.Id, visible);
        handle.UsableChanged += usable => report("handle.usable", handle.Id, usable);
        handle.FocusChanged += focused => report("handle.focus", handle.Id, focused);
        handle.SideChanged += side => report("handle.side", handle.Id, side);
        handle.StateChanged += state => report("handle.state", handle.Id, state);
        handle.PhaseChanged += (_, phase) => report("handle.phase", handle.Id, phase);
        handle.Interrupted += use => report("handle.interrupted", handle.Id, use.Cause);
        handle.Refused += error => report("handle.refused", handle.Id, error.Reason);
    }
}
