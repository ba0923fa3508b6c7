type Listener = (...values: never[]) => void;

/** Typed events. `Events` maps each name to its listener's arguments. */
export class Emitter<Events extends Record<keyof Events, unknown[]>> {
  readonly #listeners = new Map<keyof Events, Set<Listener>>();

  /** Returns a function that stops listening. */
  on<Name extends keyof Events>(name: Name, listener: (...values: Events[Name]) => void) {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener as unknown as Listener));
    return () => void listeners.delete(listener as unknown as Listener);
  }

  /** Resolves with the first argument of the next such event. */
  once<Name extends keyof Events>(name: Name): Promise<Events[Name][0]> {
    return new Promise((resolve) => {
      const stop = this.on(name, (...values) => {
        stop();
        resolve(values[0]);
      });
    });
  }

  /** @internal Those that have ever had a listener. */
  get heardEvents() {
    return this.#listeners.keys() as Iterable<string>;
  }

  /** @internal */
  emit<Name extends keyof Events>(name: Name, ...values: Events[Name]) {
    for (const listener of [...(this.#listeners.get(name) ?? [])]) {
      guarded(() => listener(...(values as unknown as never[])));
    }
  }
}

/**
 * Runs the game's code. What it throws is thrown again later, as an uncaught error, so that it is
 * seen and yet cannot leave the mirrors half updated.
 */
export function guarded<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch (error) {
    queueMicrotask(() => {
      throw error;
    });
    return undefined;
  }
}
