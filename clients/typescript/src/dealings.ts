import type { LatchPlayer } from "./player.js";
import type { MenuRow, ServerMenu, ServerTrade } from "./protocol.js";

/** One player's menu and trade. Unlike a container, neither belongs to a use of theirs. */
export class Dealings {
  /** Without the rows that the game's own conditions fail. */
  menu: ServerMenu | null = null;
  trade: ServerTrade | null = null;

  #wholeMenu: ServerMenu | null = null;

  constructor(
    private readonly player: LatchPlayer,
    private readonly passes: (row: MenuRow, object: string | undefined) => boolean,
  ) {}

  showMenu(menu: ServerMenu) {
    this.#wholeMenu = menu;
    this.menu = null;
    this.filterMenu();
  }

  filterMenu() {
    const whole = this.#wholeMenu;
    if (!whole) return;
    const rows = whole.rows.filter((row) => this.passes(row, whole.object));
    const shown = this.menu?.rows;
    if (shown?.length === rows.length && shown.every((row, index) => row === rows[index])) return;
    this.menu = { ...whole, rows };
    this.player.emit("menu", this.menu);
  }

  closeMenu(cause: string) {
    if (!this.#wholeMenu) return;
    this.menu = this.#wholeMenu = null;
    this.player.emit("menu", null, cause);
  }

  showTrade(trade: ServerTrade) {
    if (trade.outcome) return this.#endTrade(trade);
    this.trade = trade;
    this.player.emit("trade", trade);
  }

  /** Its last event will not come. If `mayHaveCompleted`, the outcome is left unsaid. */
  loseTrade(cause: string, mayHaveCompleted: boolean) {
    const outcome = mayHaveCompleted ? undefined : "cancelled";
    if (this.trade) this.#endTrade({ ...this.trade, outcome, cause });
  }

  #endTrade(last: ServerTrade) {
    const wasOpen = this.trade !== null;
    this.trade = null;
    if (wasOpen) this.player.emit("trade", null);
    this.player.emit("tradeEnded", last);
  }
}
