// From pointers on the canvas to fingers on the avatar, each a ray. Places are in CSS pixels, and times in ms.

const MOST_FINGERS = 10;
const MOST_SAMPLES = 30; // In one message. It is half a second's worth, for a network that stalls.
const SAMPLE_MS = 8; // A mouse may report a thousand times a second.
const STALL_MS = 400; // A busy browser holds moves back. If that counted as a rest, a slow drag would seem to leap.
const REACH_METRES = 0.16;
const LEAST_REACH = 26;
const FAVOURED_REACH = 22; // This near to the hint's start, a finger means that part, even if another is nearer.
const TAP_PIXELS = 8;
const TAP_MS = 600;
export const LINGER_MS = 4000; // A posed part waits this long to be pinned.

export class Fingers {
  handles = {}; // Each part's place in the world.
  favoured = null; // The part on which the hint starts.
  pins = new Map(); // By part. One that only lingers has a finite `until`.
  #camera;
  #pointers = new Map(); // Those with a joint hold it. The rest move the camera.
  #samples = [];
  #lastMove = -Infinity;
  #nextId = 100;

  constructor(camera) {
    this.#camera = camera;
  }

  get held() {
    return new Set([...this.#pointers.values()].map((pointer) => pointer.joint).filter(Boolean));
  }

  down(pointerId, x, y, time) {
    if (this.#pointers.size >= MOST_FINGERS) return;
    const part = this.#partAt(x, y);
    const wasPinned = this.pins.get(part?.joint)?.until === Infinity;
    this.pins.delete(part?.joint);
    this.#pointers.set(pointerId, { ...part, x, y, landed: { x, y, time }, wasPinned, id: this.#nextId++ });
    this.#lastMove = time;
    this.#sample(time);
  }

  move(pointerId, x, y, time) {
    const pointer = this.#pointers.get(pointerId);
    if (!pointer) return;
    if (!pointer.joint) this.#look(pointer, x, y);
    pointer.hasMoved ||= Math.hypot(x - pointer.landed.x, y - pointer.landed.y) > TAP_PIXELS;
    Object.assign(pointer, { x, y });
    if (time - this.#lastMove < SAMPLE_MS) return;
    this.#lastMove = time;
    this.#sample(time);
  }

  // A tap pins a part or frees it. A pinned part that was dragged stays pinned, and any other lingers.
  // Gives whether it lingers.
  up(pointerId, time) {
    const pointer = this.#pointers.get(pointerId);
    this.cancel(pointerId, time);
    if (!pointer?.joint || pointer.hasActed) return false;
    const isTap = !pointer.hasMoved && time - pointer.landed.time < TAP_MS;
    if (isTap && pointer.wasPinned) return false;
    const lingers = pointer.hasMoved && !pointer.wasPinned;
    const until = lingers ? time + LINGER_MS : Infinity;
    this.pins.set(pointer.joint, { ...this.#rayOf(pointer), id: this.#nextId++, until });
    return lingers;
  }

  cancel(pointerId, time) {
    if (!this.#pointers.has(pointerId)) return;
    this.#sample(time); // Where a quick stroke ended.
    this.#pointers.delete(pointerId);
  }

  cancelAll() {
    this.#pointers.clear();
  }

  // For the right button, while the left one drags.
  pinWhenLifted() {
    for (const pointer of this.#pointers.values()) pointer.wasPinned ||= pointer.hasMoved;
  }

  // An action plays, so what the fingers did was no pose.
  actionPlays() {
    for (const pointer of this.#pointers.values()) pointer.hasActed = true;
    this.#dropPins(Number.MAX_VALUE);
  }

  // The fingers at each moment since the last call, and now. A quick stroke turns its corner between two messages.
  collect(time) {
    this.#dropPins(time);
    const mayBeMoving = this.held.size > 0 && time - this.#lastMove < STALL_MS;
    this.#sample(mayBeMoving ? this.#lastMove : time);
    return this.#samples.splice(0);
  }

  #dropPins(time) {
    for (const [joint, pin] of this.pins) if (pin.until < time) this.pins.delete(joint);
  }

  #sample(time) {
    const holding = [...this.#pointers.values()].filter((pointer) => pointer.joint);
    const fingers = [
      ...holding.map((pointer) => ({ id: pointer.id, joint: pointer.joint, pinned: false, ...this.#rayOf(pointer) })),
      ...[...this.pins].map(([joint, { id, origin, direction }]) => ({ id, joint, pinned: true, origin, direction })),
    ];
    this.#samples.push({ time, fingers });
    if (this.#samples.length > MOST_SAMPLES) this.#samples.shift();
  }

  #rayOf({ x, y, dx, dy }) {
    return this.#camera.ray(x + dx, y + dy);
  }

  #partAt(x, y) {
    const held = this.held;
    const parts = Object.entries(this.handles).filter(([joint]) => !held.has(joint)).map(([joint, place]) => {
      const seen = this.#camera.project(place);
      const reach = Math.max(REACH_METRES * seen.scale, LEAST_REACH);
      return { joint, reach, gap: Math.hypot(seen.x - x, seen.y - y), dx: seen.x - x, dy: seen.y - y };
    });
    const favoured = parts.find((part) => part.joint === this.favoured && part.gap < FAVOURED_REACH);
    return favoured ?? parts.filter((part) => part.gap < part.reach).sort((one, other) => one.gap - other.gap)[0];
  }

  #look(pointer, x, y) {
    const free = [...this.#pointers.values()].filter((other) => !other.joint);
    const other = free.find((own) => own !== pointer);
    this.#camera.orbit((x - pointer.x) / free.length, (y - pointer.y) / free.length);
    if (other) this.#camera.zoom((Math.hypot(x - other.x, y - other.y) + 1) / (Math.hypot(pointer.x - other.x, pointer.y - other.y) + 1));
  }
}
