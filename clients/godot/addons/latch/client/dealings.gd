class_name LatchDealings
extends RefCounted
## One player's menu and trade. Unlike a container, neither belongs to a use of theirs.

## Without the rows that the game's own conditions fail.
var menu: LatchProtocol.ServerMenu
var trade: LatchProtocol.ServerTrade

var _player: LatchPlayer
var _whole_menu: LatchProtocol.ServerMenu


func _init(player: LatchPlayer) -> void:
	_player = player


func show_menu(whole: LatchProtocol.ServerMenu) -> void:
	_whole_menu = whole
	menu = null
	filter_menu()


func filter_menu() -> void:
	if not _whole_menu:
		return
	var handle := _player.handle_for(_whole_menu.object)
	var rows: Array[LatchProtocol.MenuRow] = _whole_menu.rows.filter(
		func(row: LatchProtocol.MenuRow) -> bool:
			return not handle or _player._surroundings.failures(row.client, handle).is_empty()
	)
	if menu and menu.rows == rows:
		return
	menu = LatchProtocol.ServerMenu.new(_whole_menu.json.merged({"rows": []}, true))
	menu.rows = rows
	menu.json["rows"] = rows.map(LatchHandle._json_of)
	_player.menu_changed.emit(menu, "")


func close_menu(cause: String) -> void:
	if _whole_menu:
		_whole_menu = null
		menu = null
		_player.menu_changed.emit(null, cause)


func show_trade(latest: LatchProtocol.ServerTrade) -> void:
	if latest.outcome:
		_end_trade(latest)
	else:
		trade = latest
		_player.trade_changed.emit(trade)


## Its last event will not come. If it may have completed, the outcome is left unsaid.
func lose_trade(cause: String, may_have_completed: bool) -> void:
	if trade:
		var ending := {"cause": cause}
		if not may_have_completed:
			ending["outcome"] = "cancelled"
		_end_trade(LatchProtocol.ServerTrade.new(trade.json.merged(ending, true)))


func _end_trade(last: LatchProtocol.ServerTrade) -> void:
	if trade:
		trade = null
		_player.trade_changed.emit(null)
	_player.trade_ended.emit(last)
