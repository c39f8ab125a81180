// A structured clone of a million small arrays would stall the main thread. Written out as one
// run of numbers, they are quick to make and free to hand over.

/**
 * Plain data, flattened. Neither field is an array, because Deno searches each message for ports
 * by visiting every index of every array, typed ones included.
 */
export interface Tape {
  numbers: ArrayBuffer;
  /** Each distinct string or other leaf. */
  others: Set<unknown>;
}

// Each value starts with its kind, then one number: itself, its length or its place in `others`.
const [NUMBER, PAIR, ARRAY, OBJECT, OTHER] = [0, 1, 2, 3, 4];

export function toTape(root: unknown): Tape {
  let numbers = new Float64Array(1024);
  let length = 0;
  const others = new Map<unknown, number>();
  const put = (kind: number, value: number): void => {
    if (length + 3 > numbers.length) {
      numbers = new Float64Array(numbers.buffer.transfer(length * 32));
    }
    numbers[length++] = kind;
    numbers[length++] = value;
  };
  const write = (value: unknown): void => {
    if (typeof value === "number") return put(NUMBER, value);
    if (Array.isArray(value)) {
      if (value.length === 2 && typeof value[0] === "number" && typeof value[1] === "number") {
        put(PAIR, value[0]);
        numbers[length++] = value[1];
      } else {
        put(ARRAY, value.length);
        for (const item of value) write(item);
      }
    } else if (value && Object.getPrototypeOf(value) === Object.prototype) {
      const entries = Object.entries(value);
      put(OBJECT, entries.length);
      for (const entry of entries) entry.forEach(write);
    } else {
      put(OTHER, others.getOrInsert(value, others.size));
    }
  };
  write(root);
  return { numbers: numbers.buffer, others: new Set(others.keys()) };
}

export function fromTape(tape: Tape): unknown {
  const numbers = new Float64Array(tape.numbers), others = [...tape.others];
  let at = 0;
  const read = (): unknown => {
    const kind = numbers[at++], value = numbers[at++]!;
    if (kind === NUMBER) return value;
    if (kind === PAIR) return [value, numbers[at++]];
    if (kind === OTHER) return others[value];
    // Pushing would leave spare room in each of a great many short arrays.
    const items = Array(value).fill(null);
    for (let i = 0; i < value; i++) items[i] = kind === ARRAY ? read() : [read(), read()];
    return kind === ARRAY ? items : Object.fromEntries(items);
  };
  return read();
}
