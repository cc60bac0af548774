import type { EventOf } from './events.ts';

/** A mission's spending in whole nanodollars, as its cost events add up. */
export class Ledger {
  spent = 0;
  /** Held for calls in flight, and for those that may have been charged. */
  reserved = 0;
  unmeteredCalls = 0;
  /** The calls in flight, by reservation. */
  readonly open = new Map<string, EventOf<'cost_reserved'>>();

  reserve(event: EventOf<'cost_reserved'>): void {
    this.open.set(event.reservation, event);
    if (typeof event.amount === 'number') this.reserved += event.amount;
  }

  settle({ reservation, outcome, amount }: EventOf<'cost_settled'>): void {
    const held = this.open.get(reservation)?.amount;
    if (!this.open.delete(reservation)) return;

    const charged = outcome === 'rejected' ? 0 : amount;
    if (typeof charged === 'number') {
      this.spent += charged;
      if (typeof held === 'number') this.reserved -= held;
    } else if (held === 'unmetered' || charged === 'unmetered') {
      this.unmeteredCalls++;
    }
  }
}
